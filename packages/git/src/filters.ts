// Filters such as git-crypt's rewrite files on their way in and out of a repository, often with a key kept in `.git`.
import fs from "node:fs";
import path from "node:path";
import { shellQuote } from "./launcher";

const NOT_A_KEY =
  /^(\w*HEAD|config(\.worktree)?|index|objects|refs|reftable|packed-refs|logs|hooks|info|branches|description|shallow|modules|worktrees|lfs|annex|pawl)$/;

/** The entries of the git folder `commonDir` that the filters in `config` mention, by their names or in their commands. */
export function filterKeys(commonDir: string, config: ReadonlyMap<string, string>): string[] {
  const words = [...config].flatMap(([key, command]) => {
    const name = /^filter\.(.+)\.(clean|smudge|process)$/.exec(key)?.[1];
    return name ? [name, ...command.split(/[^\w.-]+/)] : [];
  });
  if (words.length === 0) return [];
  return fs.readdirSync(commonDir).filter((entry) => words.includes(entry) && !NOT_A_KEY.test(entry));
}

/** Makes the keys appear in another git folder, with no copy. */
export function linkFilterKeys(keys: readonly string[], commonDir: string, dir: string): void {
  for (const key of keys) {
    fs.rmSync(path.join(dir, key), { recursive: true, force: true });
    fs.symlinkSync(path.join(commonDir, key), path.join(dir, key));
  }
}

/**
 * The same filters, started in the user's checkout `root`. Pawl's git runs outside the sandbox, so a filter must not
 * find a script or a module of the change under judgement in its folder.
 */
export function filtersStartedIn(root: string, config: ReadonlyMap<string, string>): string[] {
  const folder = shellQuote(root);
  return [...config].flatMap(([key, command]) => {
    const [, name, kind] = /^filter\.(.+)\.(clean|smudge|process)$/.exec(key) ?? [];
    if (!name || !command || command.startsWith("git-lfs ")) return [];
    // Git expands `%` in the commands that it starts for each file.
    const at = kind === "process" ? folder : folder.replaceAll("%", "%%");
    return `${key}=cd ${at} || exit; export GIT_WORK_TREE=${at}; ${command}`;
  });
}
