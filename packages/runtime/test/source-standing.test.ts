import { Repository } from "@pawl/git";
import { expect, test } from "vitest";
import { ScratchRepo } from "../../../testing/scratch";
import { standingToSource } from "../src/session/source-standing";

test("a source that dropped a commit counts as rewritten only while the feature holds that commit", async () => {
  const scratch = new ScratchRepo({ file: "" });
  const [other, rebased] = [scratch.branch("other", { other: "" }), scratch.branch("rebased", { rebased: "" })];
  const known = scratch.commit({ known: "" });
  const tip = scratch.branch("feature", { feature: "" });
  const later = scratch.commit({ later: "" });
  const repo = await Repository.open(scratch.dir);
  const standing = (feature: string, latest: string) => standingToSource(repo, { tip: feature, known, latest });
  expect(
    await Promise.all([
      standing(tip, known),
      standing(tip, later),
      standing(tip, other),
      standing(tip, scratch.base),
      standing(rebased, scratch.base),
      standing(rebased, other),
    ]),
  ).toEqual(["merged", "behind", "rewritten", "rewritten", "merged", "behind"]);
});
