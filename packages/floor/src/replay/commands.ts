// What a check's command leads to: package scripts, make targets and script files.
import path from "node:path";
import { z } from "zod";
import type { Snapshot } from "../syntax/change/snapshot";

export interface Command {
  run: string;
  cwd: string;
}

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string()).optional() });
export type Manifest = z.infer<typeof manifestSchema>;

/** Steps that make the product, which replay takes from the head like the source itself. */
const BUILDS =
  /^(pre|post)?(build|compile|bundle|generate|codegen|clean|prepare|install|lint|format|typecheck|types)\b/;

export function readManifest(text: string | undefined): Manifest | undefined {
  try {
    return manifestSchema.safeParse(JSON.parse(text?.replace(/^\uFEFF/, "") ?? "")).data;
  } catch {
    return undefined;
  }
}

export const wordsOf = (command: string): string[] => command.split(/[\s"';&|<>()=]+/).filter(Boolean);

/** The scripts that `commands` reach, with their `pre` and `post` scripts. */
export function scriptsReached(commands: readonly string[], scripts: Record<string, string>): string[] {
  const reached = new Set<string>();
  const visit = (command: string, isEntry: boolean): void => {
    if (!/\b(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|concurrently)\b|--run\b/.test(command)) return;
    const named = wordsOf(command).map((word) => (word === "t" ? "test" : word.replace(/^npm:/, "")));
    const matches = (name: string): boolean =>
      named.some((word) => word === name || (word.endsWith("*") && name.startsWith(word.replace(/\*+$/, ""))));
    for (const name of Object.keys(scripts).filter(matches)) {
      if (reached.has(name) || (!isEntry && BUILDS.test(name))) continue;
      for (const step of [`pre${name}`, name, `post${name}`]) {
        reached.add(step);
        visit(scripts[step] ?? "", false);
      }
    }
  };
  for (const command of commands) visit(command, true);
  return [...reached];
}

/** The words of a command that may be its own script or its settings, as against the source that it is given. */
function runnerFiles(command: string): string[] {
  const programs = command.split(/[;&|]+/).flatMap((part) =>
    wordsOf(part)
      .filter((word) => !/^(ba|z)?sh$|^-/.test(word))
      .slice(0, 1),
  );
  const named = wordsOf(command).filter((word) => /test|spec|mocha|jest|check/i.test(path.posix.basename(word)));
  return [...programs, ...named].filter((word) => !/(gradlew|mvnw)$|tsconfig|requirements|build/.test(word));
}

/** The files that the commands name, directly or through package scripts, and that serve to run tests. */
export async function filesNamed(commands: readonly Command[], base: Snapshot): Promise<Set<string>> {
  const named = new Set<string>();
  for (const { run, cwd } of commands) {
    const scripts = readManifest(await base.text(path.posix.join(cwd, "package.json")))?.scripts ?? {};
    const words = [run, ...scriptsReached([run], scripts).map((name) => scripts[name] ?? "")].flatMap(runnerFiles);
    for (const word of words) {
      if (base.entry(path.posix.join(cwd, word))) named.add(path.posix.join(cwd, word));
    }
  }
  return named;
}
