import { Repository } from "@pawl/git";
import { expect, test, vi } from "vitest";
import { ScratchRepo } from "../../../testing/scratch";
import { styleOfRun } from "../src/history/run-messages";
import type { RunStore } from "../src/store/run-store";

async function storeAndReads() {
  const scratch = new ScratchRepo({ file: "" });
  const repo = await Repository.open(scratch.dir);
  const store = { repo, state: { start: { source_commit: scratch.base } } } as RunStore;
  return { store, reads: vi.spyOn(repo, "latestSubjects") };
}

test("chunks that start together read the history once", async () => {
  const { store, reads } = await storeAndReads();
  await Promise.all([styleOfRun(store), styleOfRun(store), styleOfRun(store)]);
  expect(reads).toHaveBeenCalledTimes(1);
});

test("a reading of the history that failed is made again", async () => {
  const { store, reads } = await storeAndReads();
  reads.mockRejectedValueOnce(new Error("git was killed"));
  await expect(styleOfRun(store)).rejects.toThrow("git was killed");
  expect((await styleOfRun(store)).examples).toHaveLength(1);
});
