import type { FileChange } from "./history";

/** Reads the fields of `git diff-tree -z`. A commit id among them begins the next list. */
export function parseRawDiffs(fields: readonly string[]): FileChange[][] {
  let changes: FileChange[] = [];
  const diffs = [changes];
  for (let index = 0; index < fields.length; ) {
    const header = fields[index++] ?? "";
    if (!header.startsWith(":")) {
      changes = [];
      diffs.push(changes);
      continue;
    }
    const [oldMode = "", mode = "", oldId = "", id = "", letter = ""] = header.slice(1).split(" ");
    const oldPath = fields[index++] ?? "";
    const renamed = letter.startsWith("R");
    const path = renamed ? (fields[index++] ?? "") : oldPath;
    const [before, after] = [
      { path: oldPath, mode: oldMode, id: oldId },
      { path, mode, id },
    ];
    if (letter === "A") changes.push({ status: "added", path, after });
    else if (letter === "D") changes.push({ status: "deleted", path, before });
    else changes.push({ status: renamed ? "renamed" : "modified", path, before, after });
  }
  return diffs;
}
