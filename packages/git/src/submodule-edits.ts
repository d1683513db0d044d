import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Git } from "./command";
import { SUBMODULE_MODE } from "./submodules";

interface Places {
  /** The user's own checkout of the same repository. */
  userDir: string;
  dir: string;
  /** Where an index may be written. */
  scratchDir: string;
}

const SETTINGS = ["core.splitIndex=false", "core.sparseCheckout=false", "core.ignoreStat=false"];

/**
 * The files in a checkout's submodules that differ from the commits that `commit` pins, ignored ones aside. They are
 * compared through the user's copies: the `.git` of a checkout is an agent's to write, and its config can run commands.
 */
export async function submoduleEdits(
  git: Git,
  commit: string,
  { userDir, dir, scratchDir }: Places,
): Promise<string[]> {
  if (![dir, userDir].some((top) => fs.existsSync(path.join(top, ".gitmodules")))) return [];
  const edits: string[] = [];
  for (const entry of await git.list(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, pinned, file] = new RegExp(`^${SUBMODULE_MODE} commit (\\w+)\\t(.*)$`, "s").exec(entry) ?? [];
    if (!pinned || !file) continue;
    const inner = { userDir: path.join(userDir, file), dir: path.join(dir, file), scratchDir };
    // One that is gone, or is now a file or a link, is a change to the outer repository.
    if (!fs.existsSync(inner.dir) || !fs.lstatSync(inner.dir).isDirectory()) continue;
    const index = path.join(scratchDir, `index-${randomUUID()}`);
    const env = { GIT_DIR: path.join(inner.userDir, ".git"), GIT_WORK_TREE: inner.dir, GIT_INDEX_FILE: index };
    const submodule = new Git({ cwd: inner.dir, env, settings: SETTINGS });
    try {
      await submodule.run(["read-tree", "--no-recurse-submodules", pinned]);
      const own = await submodule.list(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]);
      for (const name of [...own, ...(await submoduleEdits(submodule, pinned, inner))]) edits.push(`${file}/${name}`);
    } finally {
      fs.rmSync(index, { force: true });
    }
  }
  return edits;
}
