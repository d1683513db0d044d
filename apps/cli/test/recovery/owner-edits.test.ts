// The owner works on the run's branches between a stop and a resume.
import { expect, test } from "vitest";
import { PASS, reviewed } from "../../../../testing/script";
import { BREAK_PRICE, chunk, part } from "../../../../testing/store";
import { World } from "../world";

test("a commit to the feature outlasts a rollback", async () => {
  const world = new World();
  const { repo } = world;
  world.script.set({
    planner: [{ answer: { chunks: [chunk("drop")] } }, { answer: { chunks: [chunk("fresh")] } }],
    drop: [{ write: part("drop") }],
    fresh: [{ write: part("fresh") }],
    reviewer: [reviewed("spec_flaw"), PASS],
  });
  expect((await world.pawl("run", "Add it", "--max-processes", "3")).json.status).toBe("circuit_breaker");
  repo.git("checkout", "-q", "feat/add-it");
  repo.commit(part("mine"));
  repo.git("checkout", "-q", "main");
  expect((await world.pawl("resume", "add-it", "--max-processes", "0")).json.status).toBe("merged");
  expect(repo.files("main").filter((file) => file.startsWith("src/"))).toEqual([
    "src/fresh",
    "src/mine",
    "src/price",
    "src/stock",
  ]);
});

test("a fix that was made on a newer source is judged by its own commits", async () => {
  const world = new World({ review: false });
  world.script.set({ a: [{ write: BREAK_PRICE }] });
  await world.run([chunk("a")], "--max-recode-per-chunk", "0");
  world.repo.commit({ "OUT-OF-SCOPE": "x" });
  world.repo.branch("fix", part("a"));
  expect((await world.pawl("resume", "feature", "--adopt", "a=fix")).json.status).toBe("merged");
});

test("a chunk that was reset out of the feature is merged again, and an unchanged config repeats no review", async () => {
  const world = new World();
  const { repo, script } = world;
  script.set({ a: [{ write: part("a") }], b: [{ write: part("b") }] });
  await world.run([chunk("a"), chunk("b", { deps: ["a"] })], "--land", "branch");
  expect([
    (await world.pawl("resume", "feature", "--reload-config")).json.status,
    script.calls("reviewer").length,
  ]).toEqual(["ready", 1]);
  repo.git("branch", "-f", "feat/feature", "feat/feature^1");
  expect([(await world.pawl("resume", "feature", "--land", "merge")).json.status, script.calls("b").length]).toEqual([
    "merged",
    1,
  ]);
  expect(repo.files("main")).toContain("src/b");
});

test("a feature that the owner has fast-forwarded to gets no empty commit", async () => {
  const world = new World({ review: false });
  world.script.set({ a: [{ write: part("a") }] });
  await world.run([chunk("a")], "--land", "branch");
  world.repo.git("merge", "--ff-only", "feat/feature");
  const tip = world.repo.git("rev-parse", "main");
  expect((await world.pawl("resume", "feature", "--land", "merge")).json).toMatchObject({
    status: "merged",
    final_commit: tip,
  });
});
