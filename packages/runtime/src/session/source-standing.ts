import type { History } from "@pawl/git";

/**
 * How the feature at `tip` stands to the source, which the run last saw at `known` and is now at `latest`.
 * - `rewritten`: the source has dropped commits that the feature holds, and a merge would bring them back.
 * - `merged`: the feature holds all of the source.
 * - `behind`: the source has to be merged in.
 */
export async function standingToSource(
  repo: History,
  { tip, known, latest }: { tip: string; known: string; latest: string },
): Promise<"rewritten" | "merged" | "behind"> {
  if (!(await repo.isAncestor(known, latest)) && (await repo.isAncestor(known, tip))) return "rewritten";
  return (await repo.isAncestor(latest, tip)) ? "merged" : "behind";
}
