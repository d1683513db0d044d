import type { AdvanceResult, PrivateRepository } from "@pawl/git";

export interface Landing {
  branch: string;
  /** Where the branch was when `gated` passed the floor against it. */
  source: string;
  gated: string;
  squash: boolean;
  message: string;
  time: Date;
}

/** Adds one first-parent commit with exactly the gated tree, unless the branch has moved since the gate. */
export async function land(
  repo: PrivateRepository,
  { branch, source, gated, squash, message, time }: Landing,
): Promise<{ outcome: "landed"; commit: string } | Exclude<AdvanceResult, { outcome: "advanced" }>> {
  const commit = await repo.commit({
    tree: await repo.treeOf(gated),
    parents: squash ? [source] : [source, gated],
    message,
    time,
  });
  await repo.export(commit, [source]);
  const result = await repo.origin.advanceBranch({
    branch,
    from: source,
    to: commit,
    reason: `pawl: ${message.split("\n")[0]}`,
  });
  return result.outcome === "advanced" ? { outcome: "landed", commit } : result;
}

/** The commit that a landing made, if it got that far. */
export async function findLanding(
  repo: PrivateRepository,
  { branch, source, gated }: Pick<Landing, "branch" | "source" | "gated">,
): Promise<string | undefined> {
  const tip = await repo.origin.branchTip(branch);
  if (!tip) return undefined;
  const tree = await repo.treeOf(gated);
  const since = await repo.commitsBetween(source, tip);
  // A merge comes after the commits beneath it, one of which can have the same parent and tree.
  return since.findLast((commit) => commit.parents[0] === source && commit.tree === tree)?.id;
}
