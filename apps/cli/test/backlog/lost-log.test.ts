import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { part } from "../../../../testing/store";
import { World } from "../world";
import { add, byId } from "./backlog";

const removeLog = ({ repo }: World, id: string): void =>
  fs.rmSync(path.join(repo.dir, ".git/pawl/runs", id, "events.jsonl"));

test("a batch whose log is gone starts afresh, and its old work stays on a branch", async () => {
  const world = new World();
  const { repo, script } = world;
  script.set({ a: [{ write: part("old") }, { write: part("new") }] });
  await add(world, "a");
  await world.pawl("batch", "run", "a", "--land", "branch");
  const old = repo.git("rev-parse", "feat/a");
  removeLog(world, "a");

  const { code, stderr } = await world.pawl("batch", "run", "--all");
  expect([code, repo.read("src/new")], stderr).toEqual([0, "good\n"]);
  expect(stderr).toContain("pawl/_lost/a/1/");
  expect(repo.git("rev-parse", "pawl/_lost/a/1/feat/a")).toBe(old);
  expect(script.calls("reviewer"), "the lost run's review was used for new code").toHaveLength(2);
});

test("a batch that was ready is merged by hand, though its log and its branch are gone", async () => {
  const world = new World({ review: false, land: { mode: "branch" } });
  const { repo, script } = world;
  script.set({ a: [{ write: part("a") }] });
  await add(world, "a");
  await world.pawl("batch", "run", "a");
  const tip = repo.git("rev-parse", "feat/a");
  await world.pawl("gc", "--force");
  expect(byId((await world.pawl("batch", "list")).json).a.status).toBe("pending");

  repo.git("merge", "--squash", tip);
  const squash = repo.commit({}, "Add a");
  const { code, json } = await world.pawl("batch", "run", "--all");
  expect([code, byId(json).a.merge_commit, script.callCount]).toEqual([0, squash, 1]);
});

test("a branch that only shares a new batch's name is left alone", async () => {
  const world = new World();
  const mine = world.repo.branch("feat/a", part("mine"));
  await add(world, "a");
  const { json } = await world.pawl("batch", "run", "a");
  expect(byId(json).a.reason).toBe("The branch feat/a exists, and Pawl never overwrites one. Rename it.");
  expect(world.repo.git("rev-parse", "feat/a")).toBe(mine);
});
