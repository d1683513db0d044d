import { expect, test } from "vitest";
import { BREAK_PRICE, chunk, part, STORE_CHECKS } from "../../../../testing/store";
import { World } from "../world";

test("a branch that breaks a lane is refused, even if only an earlier branch makes that lane due", async () => {
  const world = new World({ checks: { ...STORE_CHECKS, e2e: { run: "test ! -e src/breaker", paths: ["web/**"] } } });
  world.repo.branch("page", { "web/page.html": "Page\n" });
  world.repo.branch("breaker", part("breaker"));
  world.repo.branch("other", part("other"));
  const { json } = await world.pawl("land", "page", "breaker", "other");
  expect(json).toMatchObject({
    landed: ["page", "other"],
    refused: [{ branch: "breaker", reason: expect.stringMatching(/e2e/) }],
  });
  expect((await world.pawl("verify", "main", "--rerun")).json.problems).toEqual([]);
});

test("a feature left on its branch has a receipt, which fits the owner's squash of it", async () => {
  const world = new World();
  world.script.set({ a: [{ write: part("a") }] });
  const { json } = await world.run([chunk("a")], "--land", "branch");
  world.repo.git("merge", "--squash", json.integration_branch);
  expect((await world.pawl("verify", world.repo.commit({}, "Add a"))).json).toMatchObject({
    verified: true,
    receipt: { work: [{ run: "feature", review: { verdict: "pass" } }] },
  });
});

test("a receipt that was edited to name another tree is refused where it was made", async () => {
  const world = new World();
  const { repo } = world;
  repo.branch("one", part("one"));
  await world.pawl("land", "one");
  const [tree, message] = [repo.git("rev-parse", "main^{tree}"), repo.git("log", "-1", "--format=%B")];
  const changed = repo.git("rev-parse", `${repo.commit(BREAK_PRICE)}^{tree}`);
  repo.git("commit", "-q", "--amend", "-m", message.replace(tree, changed));
  const { code, json } = await world.pawl("verify", "main");
  expect([code, json.problems]).toEqual([1, [expect.stringContaining(tree.slice(0, 12))]]);
});
