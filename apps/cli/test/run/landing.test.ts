import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratchDir, until } from "../../../../testing/scratch";
import { PASS, reviewed, waitFor } from "../../../../testing/script";
import { BREAK_PRICE, chunk, MEND_PRICE, part, STORE_CHECKS } from "../../../../testing/store";
import { World } from "../world";

test("the demo shows a chunk being caught and lands, away from the current repository", async () => {
  const world = new World(null);
  const { code, stdout, stderr } = await world.text("demo");
  expect(code).toBe(0);
  expect(stderr).toMatch(/scripted[\s\S]*tax: blocked by the floor[\s\S]*tax: sent back/);
  expect(stdout).toMatch(/^Landed demo on main/);
  expect(world.repo.git("for-each-ref", "--format=%(objectname)")).toBe(world.repo.base);
});

test("a planned feature lands as one merge commit, with one suite run for each tree, and leaves nothing behind", async () => {
  const world = new World();
  const { repo, script } = world;
  world.env.SUITE_RUNS = world.file("suite-runs", "");
  const plan = {
    chunks: [chunk("a"), chunk("b", { deps: ["a"] })],
    acceptance: [{ kind: "assertion", desc: "It is tidy." }],
  };
  const meddle = { write: { meddled: "x" }, sh: "git add -A && git commit -qm meddle" };
  script.set({
    planner: [{ ...meddle, answer: plan }],
    a: [{ write: part("a"), answer: { assumptions: [{ id: "A-1", text: "Prices are in cents." }] } }],
    b: [{ sh: "test -f src/a", write: part("b") }],
    reviewer: [{ ...meddle, ...PASS }],
  });
  const { code, json } = await world.pawl("run", "# Add a and b!\n\nBoth, please.");

  expect([code, json.status, json.slug, json.final_commit]).toEqual([
    0,
    "merged",
    "add-a-and-b",
    repo.git("rev-parse", "main"),
  ]);
  expect(repo.git("log", "--first-parent", "--format=%s")).toBe("Add a and b!\nStart");
  expect(repo.git("diff", "--name-only", repo.base, "main").split("\n")).toEqual([
    "spec/a",
    "spec/b",
    "src/a",
    "src/b",
  ]);
  expect([repo.git("status", "--porcelain"), repo.git("branch", "--format=%(refname:short)")]).toEqual(["", "main"]);
  expect(fs.readFileSync(world.env.SUITE_RUNS, "utf8")).toBe("xxx");
  expect(fs.existsSync(script.calls("a")[0].cwd)).toBe(false);
  expect(script.calls("a")[0].prompt).toMatch(/Both, please[\s\S]*Write a\.[\s\S]*better than weakening a test/);
  expect(script.calls("reviewer")[0].prompt).toMatch(/It is tidy[\s\S]*Prices are in cents[\s\S]*\+\+\+ b\/src\/b/);

  expect((await world.pawl("status", "add-a-and-b")).json).toEqual(json);
  const records = (await world.pawl("log", "add-a-and-b")).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map(({ seq }) => seq)).toEqual(records.map((_, index) => index + 1));
  expect((await world.text("log", "add-a-and-b")).stdout).toMatch(/Call 2: coder a[\s\S]*Landed as/);
  expect((await world.pawl("log", "add-a-and-b", "--call", "2")).json.prompt).toBe(script.calls("a")[0].prompt);
  expect((await world.text("status")).stdout).toMatch(/add-a-and-b +merged +2\/2/);
});

test("a chunk starts as soon as its own dependencies are merged, longest path first", async () => {
  const world = new World({ review: false });
  world.script.set({
    last: [{ write: part("last") }],
    slow: [{ sh: waitFor("second-ran"), write: part("slow") }],
    first: [{ write: part("first") }],
    second: [{ sh: 'touch "$SCRIPT/second-ran"', write: part("second") }],
  });
  const chunks = [chunk("slow"), chunk("last"), chunk("first"), chunk("second", { deps: ["first"] })];
  const { json, stderr } = await world.run(chunks, "--concurrency", "2");
  expect(json.status).toBe("merged");
  expect(stderr.match(/\w+(?=: coding)/g).slice(0, 2)).toEqual(["first", "slow"]);
});

test("a refused attempt goes back with its findings and its diff, and stays out of the history", async () => {
  const world = new World();
  world.script.set({ a: [{ write: { ...part("a"), ...BREAK_PRICE } }, { write: MEND_PRICE }] });
  const { json } = await world.run([chunk("a")]);
  expect(json).toMatchObject({ status: "merged", recode_count: 1, branches_preserved: ["pawl/feature/a/1"] });
  expect(world.script.calls("a")[1].prompt).toMatch(/regression: .*price[\s\S]*\+broken/);
  expect(world.repo.files("main")).toContain("src/a");
  expect(world.repo.git("branch", "--merged", "main", "--list", "pawl/*")).toBe("");
});

test("--no-plan takes the intent from stdin as the one chunk, within --files; a squash has the configured subject", async () => {
  const world = new World({ land: { squash: true, title: "feat({slug}): {title}" } });
  world.script.set({ task: [{ write: { ...part("a"), "README.md": "mine\n" } }, { sh: "git checkout README.md" }] });
  const { json } = await world.start(
    ["run", "-", "--no-plan", "--files", "src/**", "--files", "spec/**", "--json"],
    "Add $& a",
  ).done;
  expect(json).toMatchObject({ status: "merged", recode_count: 1 });
  expect(world.repo.git("log", "--format=%s")).toBe("feat(add-a): Add $& a\nStart");
});

test("--land branch leaves the source alone until a resume lands it; a taken slug gets a number", async () => {
  const world = new World();
  world.script.set({ task: [{ write: part("a") }, { write: part("b") }] });
  const ready = await world.pawl("run", "Add it", "--no-plan", "--land", "branch");
  expect([ready.code, ready.json.status, world.repo.git("rev-parse", "main")]).toEqual([0, "ready", world.repo.base]);
  expect((await world.pawl("run", "Add it", "--no-plan")).json).toMatchObject({ slug: "add-it-2", status: "merged" });
  expect((await world.pawl("resume", "add-it", "--land", "merge")).json.status).toBe("merged");
  expect(world.repo.files("main")).toEqual(expect.arrayContaining(["src/a", "src/b"]));
});

test("a commit to the source during the last gate is kept, and the new tree is gated", async () => {
  const dir = scratchDir();
  const pause = `[ ! -f src/early ] || [ ! -f src/a ] || { touch ${dir}/gating; until [ -e ${dir}/go ]; do sleep 0.05; done; }`;
  const world = new World({ checks: { ...STORE_CHECKS, pause } });
  world.script.set({ a: [{ write: part("a") }], reviewer: [{ sh: waitFor("moved"), ...PASS }] });
  const running = world.run([chunk("a")]);
  await until(() => world.script.calls("reviewer").length, "the reviewer");
  world.repo.commit(part("early"));
  fs.writeFileSync(path.join(world.script.dir, "moved"), "");
  await until(() => fs.existsSync(path.join(dir, "gating")), "the last gate");
  const late = world.repo.commit(part("late"));
  fs.writeFileSync(path.join(dir, "go"), "");
  const { json } = await running;
  expect([json.status, json.feature_floor.base, json.feature_floor.tests.head.passed]).toEqual(["merged", late, 5]);
  expect(world.repo.git("rev-parse", "main^1")).toBe(late);
});

test.each([
  ["no verdict", [{ answer: "Looks good!" }], 2],
  ["a verdict from a call that failed", [{ ...PASS, exit: 1 }], 2],
  ["a pass with a blocker", [reviewed("pass", { severity: "blocker", message: "It loses data." })], 1],
])("a review with %s is no pass", async (_, reviewer, calls) => {
  const world = new World();
  world.script.set({ a: [{ write: part("a") }], reviewer });
  const { code, json } = await world.run([chunk("a")], "--max-fix-iterations", "0");
  expect([code, json.status, json.verify.passed, world.script.calls("reviewer").length]).toEqual([
    1,
    "verify_failed",
    false,
    calls,
  ]);
  expect(world.repo.git("rev-parse", "main")).toBe(world.repo.base);
});

test("secrets and escape codes from an agent reach neither the log nor the terminal", async () => {
  const world = new World();
  world.env.DEPLOY_TOKEN = "hunter2-hunter2-hunter2";
  world.script.set({
    a: [{ sh: "echo $DEPLOY_TOKEN", answer: { gave_up: `\u001b[2J\u0007 needs ${world.env.DEPLOY_TOKEN}` } }],
  });
  const { stdout, stderr } = await world.text(...world.runArgs([chunk("a")]));
  const log = (await world.pawl("log", "feature")).stdout + (await world.pawl("log", "feature", "--call", "1")).stdout;
  expect(stdout).toContain("gave up");
  expect(stdout + stderr + log).not.toContain("hunter2");
  expect([...(stdout + stderr)].filter((character) => character < " " && character !== "\n")).toEqual([]);
});
