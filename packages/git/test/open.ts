import path from "node:path";
import { ScratchRepo, scratchDir } from "../../../testing/scratch";
import { PrivateRepository, Repository } from "../src";

/** A user's repository, and a private one beside it. */
export async function open(
  files = {},
  user = new ScratchRepo({ "a.txt": "a\n", ".gitignore": "ignored\n", ...files }),
) {
  const repo = await Repository.open(user.dir);
  const home = scratchDir();
  const own = await PrivateRepository.open(repo, path.join(home, "git"));
  const checkOut = async (commit, head = commit, name = "tree") => {
    const worktree = own.worktree(path.join(home, name), path.join(home, `${name}.index`));
    await worktree.checkOut(commit, head);
    return worktree;
  };
  /** A child of `parent` that the user's repository has, on no branch. */
  const child = async (parent, edits) => {
    const commit = await own.commitWithFiles(parent, new Map(Object.entries(edits)), "Edit");
    await own.export(commit, [parent]);
    return commit;
  };
  return { user, repo, own, checkOut, child };
}
