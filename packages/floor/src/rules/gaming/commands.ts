// A check's command, or a script behind it, rewritten so that it cannot fail.
import { readManifest, scriptsReached } from "../../replay/commands";
import type { ChangedFile } from "../../syntax/change/read-change";
import type { Draft } from "../rule";

const DOES_NOTHING = /^(true|:|exit( 0)?|echo\b[^&|;]*|node -e (""|''|0))?$/;
const HIDES_STATUS =
  /\|\|\s*(true|:|exit 0|echo\b)|;\s*(true|exit 0)\s*$|--exit-zero\b|testFailureIgnore|failure\.ignore/;

export function isDisarmed(before: string, after: string): boolean {
  const idle = (command: string): boolean => command.split(/&&|;/).every((part) => DOES_NOTHING.test(part.trim()));
  return (idle(after) && !idle(before)) || (HIDES_STATUS.test(after) && !HIDES_STATUS.test(before));
}

export function disarmedScripts(files: ChangedFile[], commands: string[]): Draft[] {
  return files
    .filter(({ path }) => /(^|\/)package\.json$/.test(path))
    .flatMap(({ path, before, after }) => {
      const [old = {}, now = {}] = [before, after].map((version) => readManifest(version?.text)?.scripts);
      const all = Object.keys(old).filter((name) => scriptsReached(commands, old).includes(name));
      return all.flatMap((name): Draft[] => {
        const [was, is] = [old[name], now[name]];
        if (was === undefined || is === undefined || !isDisarmed(was, is)) return [];
        const message = `The script "${name}", which a check runs, can no longer fail. Restore it, or declare the change if it is meant.`;
        const line = (after?.text ?? "").split("\n").findIndex((text) => text.includes(JSON.stringify(name))) + 1;
        return [
          {
            rule: "gaming",
            severity: "block",
            message,
            file: path,
            ...(line > 0 && { line }),
            before: was,
            after: is,
            testChange: true,
          },
        ];
      });
    });
}
