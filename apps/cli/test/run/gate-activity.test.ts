import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { chunk, part } from "../../../../testing/store";
import { longCommandReminder } from "../../src/output/commands";
import { add } from "../backlog/backlog";
import { World } from "../world";

/** A world with a check that, on a tree with all of these files, goes on until `release` is called. */
function slowOn(...files: string[]) {
  const world = new World(null);
  const flag = path.join(world.script.dir, "released");
  const run = `while ${files.map((file) => `[ -e ${file} ]`).join(" && ")} && [ ! -e ${flag} ]; do sleep 0.1; done`;
  const { config } = world.script;
  world.repo.commit({ "pawl.yaml": JSON.stringify({ ...config, checks: { ...config.checks, slow: run } }) });
  world.script.set({ a: [{ write: part("a") }], b: [{ write: part("b") }] });
  const shown = () =>
    vi.waitFor(
      async () => {
        const { runs } = (await world.pawl("status")).json;
        const gates = runs
          .filter(({ chunks }) => files.length === 1 || chunks[0]?.merged)
          .flatMap(({ gates }) => gates);
        expect(gates).toContainEqual(
          expect.objectContaining({ name: "slow", command: run, why: "to judge the change" }),
        );
      },
      { timeout: 120_000, interval: 300 },
    );
  return { world, shown, release: () => fs.writeFileSync(flag, "") };
}

test("another terminal sees which command a gate runs, why, and for how long", async () => {
  const { world, shown, release } = slowOn("src/a");
  const { done } = world.start([...world.runArgs([chunk("a")]), "--json"]);
  await shown();
  expect((await world.text("status", "feature")).stdout).toMatch(
    /Running +slow \(while .*\) to judge the change \(\d.* so far\)/,
  );
  release();
  expect((await done).json).toMatchObject({ status: "merged", gates: [] });
});

test("a batch shows the commands of its backlog's gate", async () => {
  const { world, shown, release } = slowOn("src/a", "src/b");
  for (const id of ["a", "b"]) await add(world, id);
  const { done } = world.start(["batch", "run", "--all"]);
  await shown();
  release();
  expect((await done).code).toBe(0);
});

test("a long command is told of until it ends, and a quick one never", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const listen = longCommandReminder((line) => lines.push(line));
  const running = (name: string) => ({
    name,
    command: null,
    why: "to see",
    commit: "",
    started_at: new Date().toISOString(),
  });
  const long = running("test");
  listen([long, running("lint")]);
  vi.advanceTimersByTime(5000);
  listen([long]);
  vi.advanceTimersByTime(100_000);
  listen([]);
  vi.advanceTimersByTime(600_000);
  expect(lines).toEqual(["Running test to see (15s so far).", "Running test to see (1m 15s so far)."]);
});
