import type { Diagnostic } from "../observe/observation";
import { type Key, pairBy, unpaired } from "./pairing";
import type { Draft } from "./rule";

/** The head's diagnostics that the base did not have. Lines may shift, and code may move to another file. */
export function newDiagnostics(
  base: readonly Diagnostic[],
  head: readonly Diagnostic[],
  movedFiles: ReadonlyMap<string, string>,
): Diagnostic[] {
  const where: Key<Diagnostic> = ({ file = "", tool, rule }, side) =>
    [(side === "base" && movedFiles.get(file)) || file, tool, rule].join("\0");
  // Messages quote line numbers and counts.
  const words = ({ message }: Diagnostic): string => message.replace(/\b\d+\b/g, "0");
  const code = ({ source }: Diagnostic): string | undefined =>
    source?.replace(/[\s;]/g, "").replaceAll("'", '"') || undefined;
  const keys: Key<Diagnostic>[] = [
    (item, side) => `${where(item, side)}\0${words(item)}\0${code(item)}`,
    (item) => code(item) && `${item.tool}\0${item.rule}\0${words(item)}\0${code(item)}`,
    (item, side) => `${where(item, side)}\0${words(item)}`,
    (item, side) => (item.rule && code(item) ? `${where(item, side)}\0${code(item)}` : undefined),
  ];
  return keys.reduce((rest, key) => pairBy(rest, key), unpaired(base, head)).added;
}

export function lintRule(check: string, diagnostics: readonly Diagnostic[]): Draft[] {
  return diagnostics.map(({ tool, rule, message, file, line, source }) => ({
    rule: "lint",
    severity: "block",
    message: `New from ${tool}${rule && ` (${rule})`}: ${message.replace(/(?<![.?!])$/, ".")} Mend the code.`,
    ...(file && { file }),
    ...(line && { line }),
    ...(source && { after: source }),
    subject: check,
  }));
}
