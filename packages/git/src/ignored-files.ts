import path from "node:path";
import { encoded, isFileOrLink } from "./byte-paths";
import type { Git } from "./plumbing";
import { isToolOutput } from "./tool-output";

/** The files to keep even if git ignores them. */
export interface PlannedFiles {
  paths: readonly string[];
  /** Asked only about files that no tool seems to have made. */
  matches(file: string): boolean;
}

const MOST_NAMES = 5;
const MOST_RULES = 10;
// Few enough for one command line.
const FOLDERS_AT_ONCE = 200;

const IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"];

/** Folders come first, so that no dependency folder is ever listed file by file. */
async function writtenFiles(git: Git, leaveOut: (file: string) => boolean): Promise<string[]> {
  const isWritten = (entry: string): boolean => !isToolOutput(git.context.cwd, entry);
  const entries = (await git.list([...IGNORED, "--directory"])).filter(isWritten);
  const folders = entries.filter((entry) => entry.endsWith("/"));
  const files = new Set(entries);
  while (folders.length > 0)
    for (const file of await git.list([...IGNORED, "--", ...folders.splice(0, FOLDERS_AT_ONCE)])) files.add(file);
  return [...files].filter((file) => !file.endsWith("/") && isWritten(file) && !leaveOut(file)).sort();
}

/** Each of `files` that is ignored and not tracked, with the rule that ignores it. */
async function rulesOf(git: Git, files: string[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const fields = await git.list(["check-ignore", "--verbose", "-z", "--stdin"], {
    input: files.map((file) => `./${file}\0`).join(""),
    answers: [0, 1],
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  const copiedList = path.join(git.context.env?.GIT_DIR ?? "", "info/exclude");
  const rules = new Map<string, string>();
  for (let index = 0; index < fields.length; index += 4) {
    const [source, line, pattern, file = ""] = fields.slice(index, index + 4);
    const list = source === copiedList ? ".git/info/exclude" : source;
    rules.set(file.slice(2), `the rule ${JSON.stringify(pattern)} on line ${line} of ${list}`);
  }
  return rules;
}

function remarksOn(rules: Map<string, string>): string[] {
  const byRule = new Map<string, string[]>();
  for (const [file, rule] of rules) {
    if (!byRule.has(rule)) byRule.set(rule, []);
    byRule.get(rule)?.push(file);
  }
  const remarks = [...byRule].map(([rule, files]) => {
    const more = files.length > MOST_NAMES ? ` and ${files.length - MOST_NAMES} more` : "";
    return `Not kept, since git ignores ${files.slice(0, MOST_NAMES).join(", ")}${more}, by ${rule}. An ignored file is kept only if the plan names it.`;
  });
  const rest = remarks.splice(MOST_RULES).length;
  return rest > 0 ? [...remarks, `Files that ${rest} more rules ignore are not kept either.`] : remarks;
}

/**
 * Sorts the ignored files of a checkout into those to keep, and remarks about the others that someone seems to have
 * written. `notIgnored` names files that git need not be asked about.
 */
export async function sortIgnoredFiles(
  git: Git,
  leaveOut: (file: string) => boolean,
  planned: PlannedFiles | undefined,
  notIgnored: readonly string[],
): Promise<{ kept: string[]; remarks: string[] }> {
  const present = (planned?.paths ?? []).filter(
    (file) => !notIgnored.includes(encoded(file)) && isFileOrLink(git.context.cwd, encoded(file)),
  );
  const named = present.length > 0 ? await git.list([...IGNORED, "--", ...present]) : [];
  const written = await writtenFiles(git, leaveOut);
  const kept = new Set([
    ...named.filter((file) => present.includes(file) && !leaveOut(file)),
    ...written.filter((file) => planned?.matches(file)),
  ]);
  const lost = written.filter((file) => !kept.has(file));
  return { kept: [...kept], remarks: remarksOn(await rulesOf(git, lost)) };
}
