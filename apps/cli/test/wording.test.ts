import { expect, test } from "vitest";
import { chunk, part } from "../../../testing/store";
import { World } from "./world";

test("a batch's stop is told in words", async () => {
  const world = new World({ limits: { max_recode_per_chunk: 0 } });
  world.script.set({ a: [{ sh: "false" }] });
  const plan = world.file("plan.json", { chunks: [chunk("a")] });
  await world.pawl("batch", "add", "tax", "--intent", "Add tax", "--plan", plan);
  expect((await world.text("batch", "run")).stderr).toContain("[tax] Stopped: chunk failed. Chunk a:");
});

test("a summary writes both test counts alike", async () => {
  const run = `{ echo 1..1000; seq 1000 | sed 's/.*/ok & - case &/'; } > "$PAWL_REPORT"`;
  const world = new World({ checks: { test: { run, format: "tap" } } });
  world.script.set({ a: [{ write: part("a") }] });
  expect((await world.text(...world.runArgs([chunk("a")]))).stdout).toContain("1,000 tests passed (1,000 before)");
});
