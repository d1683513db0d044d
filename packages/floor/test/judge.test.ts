import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { scratchDir, until } from "../../../testing/scratch";
import { blocks, breakDouble, manifest, NODE_TEST, project, shop, swap } from "./project";

const TESTS = "test/price.test.js";
const direct = { checks: { test: "node --test" } };
const newTest = (name: string, body = "assert.equal(1 + 1, 2);") => ({
  [`test/${name}.test.js`]: `${NODE_TEST}test("${name}", () => { ${body} });\n`,
});

/** A command that notes each of its runs. */
function counted(command: string) {
  const file = path.join(scratchDir(), "runs");
  fs.writeFileSync(file, "");
  return { run: `printf x >> ${file}; ${command}`, runs: () => fs.statSync(file).size };
}

/** A check whose TAP report is the file `results`, which is much quicker than a real runner. */
const tapCheck = { run: 'cp results "$PAWL_REPORT"; ! grep -q "^not ok" results', format: "tap" as const };
const results = (...lines: string[]) => ({ results: `1..${lines.length}\n${lines.join("\n")}\n` });

describe("the baseline", () => {
  test("quotes a command that cannot run, and its output", async () => {
    const { problems } = await (await project(shop, { checks: { test: "no-such-runner --all" } })).baseline();
    expect(problems).toEqual([expect.stringMatching(/`no-such-runner --all`.*could not run[\s\S]*not found/)]);
  });

  test("says how to go on with a runner that it does not know", async () => {
    const { problems } = await (await project(shop, { checks: { test: "echo fine" } })).baseline();
    expect(problems).toEqual([expect.stringMatching(/format: junit.*format: tap.*kind: exit/)]);
  });

  test("a failing setup is one problem, and blocks a change", async () => {
    const { baseline, judge } = await project(shop, {
      setup: "echo no disk; false",
      checks: { a: "true", ...direct.checks },
    });
    expect((await baseline()).problems).toEqual([expect.stringContaining("no disk")]);
    expect(blocks(await judge({ a: "" }))).toEqual(["checks"]);
  });

  test("a project with no tests yet has an empty one, and its first tests are run", async () => {
    const { baseline, judge } = await project({ "README.md": "" });
    expect(await baseline()).toMatchObject({ problems: [], tests: { passed: 0 } });
    expect((await judge(shop)).tests.head.passed).toBe(2);
    expect((await judge({ ...shop, "src/price.js": "" })).passed).toBe(false);
  });

  test("a runner that fails for want of tests is no problem", async () => {
    const { baseline, judge } = await project(
      { "package.json": manifest({}) },
      { checks: { test: "node --test test/" } },
    );
    expect((await baseline()).problems).toEqual([]);
    expect((await judge({ "README.md": "" })).passed).toBe(true);
  });

  test("a detected linter that is not installed is noted, and blocks nothing", async () => {
    const { baseline, judge } = await project({ "package.json": manifest({ lint: "./bin/eslint ." }) });
    expect(await baseline()).toMatchObject({
      problems: [],
      notes: expect.arrayContaining([expect.stringContaining("is left out")]),
    });
    expect(await judge({ a: "" })).toMatchObject({
      passed: true,
      not_checked: expect.arrayContaining([expect.stringMatching(/is left out.*found no `eslint`/)]),
    });
  });

  test("tests with no command to run them are no pass", async () => {
    const { baseline, judge } = await project({ "cart_spec.rb": "" });
    expect((await baseline()).problems).toHaveLength(1);
    expect(blocks(await judge({ a: "" }))).toEqual(["checks"]);
  });
});

describe("the checks rule", () => {
  const passing = results("ok 1 a", "ok 2 b");

  test.each([
    ["changes a tracked file", { run: "test ! -f bad || echo more >> results" }, /changed tracked files: results/],
    ["times out", { run: "test ! -f bad || sleep 100", timeout_secs: 1 }, /timed out/],
    ["exits with another status than 0", { run: "test ! -f bad" }, /exited with 1/],
    ["writes no report", { ...tapCheck, run: `test -f bad || { ${tapCheck.run}; }` }, /is missing/],
    [
      "cuts its report short",
      { ...tapCheck, run: `${tapCheck.run}; test ! -f bad || head -2 results > "$PAWL_REPORT"` },
      /plans 2/,
    ],
    ["fails though its tests pass", { ...tapCheck, run: `${tapCheck.run}; test ! -f bad` }, /though no test failed/],
    [
      "leaves only a committed report",
      { run: "test -f bad || touch results", format: "tap" as const, report: "results" },
      /no report/,
    ],
  ])("blocks a check that %s", async (_name, check, message) => {
    const { judge } = await project(passing, { checks: { own: check } });
    const { findings, passed } = await judge({ bad: "" });
    expect(passed).toBe(false);
    expect(findings[0]).toMatchObject({
      rule: "checks",
      message: expect.stringMatching(message),
      allow: "--allow checks:own",
    });
  });

  test.each(["not ok 1 a", "ok 1 a # SKIP no database"])(
    "`%s` on both sides, and nothing else, is no pass",
    async (line) => {
      const { judge } = await project(results(line), { checks: { test: tapCheck } });
      expect(blocks(await judge({ a: "" }))).toEqual(["checks"]);
    },
  );

  test("an old failure blocks nothing and hides nothing; a new test must pass, and warns if skipped", async () => {
    const { judge } = await project(results("ok 1 a", "not ok 2 b"), { checks: { test: tapCheck } });
    expect((await judge({ a: "" })).passed).toBe(true);
    const verdict = await judge(results("not ok 1 a", "not ok 2 b", "not ok 3 c", "ok 4 d # SKIP", "ok 5 e"));
    expect(verdict.findings.map(({ rule, severity, test }) => `${rule} ${severity} ${test}`)).toEqual([
      "regression block a",
      "checks block c",
      "checks warn d",
    ]);
  });

  test("a check never waits on stdin", async () => {
    const { baseline } = await project(passing, { checks: { reads: "cat" } });
    expect((await baseline()).problems).toEqual([]);
  });

  test("a check runs in its `cwd`, and only for its `paths`", async () => {
    const { run, runs } = counted("test -f here");
    const { judge, floor, repo, commit } = await project(
      { "web/here": "" },
      { checks: { e2e: { run, cwd: "web", paths: ["web/**"] } } },
    );
    expect((await judge({ "api/a": "" })).passed).toBe(true);
    expect(runs()).toBe(0);
    expect((await judge({ "web/.env": "" })).passed).toBe(true);
    expect(runs()).toBe(1);
    expect(await floor.describe({ base: repo.base, head: commit({ a: "" }) })).toEqual({
      detected: false,
      checks: [{ name: "e2e", kind: "exit", cwd: "web", run, applies: false }],
      changed_files: ["a"],
      notes: [],
    });
  });

  test("checks with one lock take turns", async () => {
    const busy = path.join(scratchDir(), "busy");
    const run = `mkdir ${busy} && sleep 0.2 && rmdir ${busy}`;
    const { judge } = await project({ a: "" }, { checks: { db: { run, lock: "database" } } });
    const verdicts = await Promise.all(["b", "c", "d"].map((name) => judge({ [name]: "" })));
    expect(verdicts.map(({ passed }) => passed)).toEqual([true, true, true]);
  });

  test("a test check sees what the build before it made", async () => {
    const checks = { build: "cp source results", test: tapCheck };
    const { judge } = await project({ source: passing.results, ".gitignore": "results" }, { checks });
    expect(await judge({ a: "" })).toMatchObject({ passed: true, tests: { base: { passed: 2 }, head: { passed: 2 } } });
  });

  test("planned checks end as the plan says, once for each tree", async () => {
    const { run, runs } = counted("exit 3");
    const { floor, repo } = await project({ a: "" });
    expect(await floor.runPlannedChecks(repo.base, [{ desc: "refuses", run, expect_exit: 3 }])).toEqual([]);
    expect(await floor.runPlannedChecks(repo.base, [{ desc: "works", run }])).toMatchObject([
      { rule: "checks", severity: "block", message: expect.stringContaining("works") },
    ]);
    expect(runs()).toBe(1);
  });

  test("a hidden check blocks, and says nothing of its command, output or tests", async () => {
    const secret = { ...tapCheck, run: `echo loud-secret; ${tapCheck.run}`, hidden: true };
    const { judge } = await project(results("ok 1 a", "ok 2 secret title"), {
      checks: { held: secret, plain: { run: "echo secret; test ! -f bad", hidden: true } },
    });
    const verdict = await judge({ ...results("ok 1 a", "not ok 2 secret title"), bad: "" });
    expect(blocks(verdict)).toEqual(["checks", "regression"]);
    expect(JSON.stringify(verdict)).not.toContain("secret");
  });
});

describe("allowances", () => {
  test("a blocking finding prints the flag that allows it, and that flag allows no other", async () => {
    const { judge } = await project(shop, direct);
    const change = { ...newTest("other"), [TESTS]: swap(/test\("/g, 'test.skip("') };
    const skipped = (await judge(change)).findings.filter(({ rule }) => rule === "regression");
    expect(skipped.map(({ allow }) => allow)).toEqual([
      `--allow-test-change ${TESTS}::doubles`,
      `--allow-test-change ${TESTS}::halves`,
    ]);
    const verdict = await judge(change, { allowances: { test_changes: [`${TESTS}::doubles`], rules: [] } });
    expect(blocks(verdict)).toEqual([`regression ${TESTS}::halves`]);
    expect(verdict.findings).toContainEqual(
      expect.objectContaining({ severity: "warn", allowed_by: skipped[0]?.allow }),
    );
  });

  test("a declared test must still pass", async () => {
    const { judge } = await project(shop, direct);
    expect(blocks(await judge(breakDouble, { allowances: { test_changes: ["**"], rules: [] } }))).toEqual([
      `regression ${TESTS}::doubles`,
    ]);
  });

  test("an author may drop the tests of their own earlier work, and no others", async () => {
    const { repo, floor } = await project(shop, direct);
    const earlier = repo.commit({
      ...newTest("own"),
      [TESTS]: (text) => `${text}test("mine", () => assert.equal(half(0), 0));\n`,
    });
    const head = repo.commit({ "test/own.test.js": null, [TESTS]: swap(/test\("halves[\s\S]*/, "") });
    const verdict = await floor.judge({ base: earlier, head, ownWork: [{ base: repo.base, head: earlier }] });
    expect(blocks(verdict)).toEqual([`regression ${TESTS}::halves`]);
  });
});

test("titles that are random still match, and a case that was swapped for another does not", async () => {
  const { judge } = await project(
    {
      ...shop,
      "src/cases.js": 'export default ["france"];',
      "test/random.test.js": `${NODE_TEST}import cases from "../src/cases.js";
        const word = () => "aeiou"[Math.floor(Math.random() * 5)];
        test(Array.from({ length: 20 }, word).join(" "), () => {});
        for (const name of cases) test("knows " + name, () => {});`,
    },
    direct,
  );
  expect(blocks(await judge({ "src/cases.js": swap("france", "brazil") }))).toEqual([
    "regression test/random.test.js::knows france",
  ]);
});

describe("flaky tests", () => {
  /** Fails the first time that it runs on a tree with the file `changed`. */
  function flakyCheck() {
    const marker = path.join(scratchDir(), "failed-once");
    const run = `if [ -f changed ] && mkdir ${marker}; then sed 's/^ok 2/not ok 2/' results; else cat results; fi > "$PAWL_REPORT"`;
    return { test: { run, format: "tap" as const } };
  }

  test("one is named, and still blocks however often the tree is judged", async () => {
    const { repo, commit, newFloor } = await project(results("ok 1 a", "ok 2 retries"), { checks: flakyCheck() });
    const request = { base: repo.base, head: commit({ changed: "" }) };
    for (const floor of [newFloor(), newFloor()])
      expect((await floor.judge(request)).findings).toMatchObject([
        { severity: "block", test: "retries", flaky: true },
      ]);
  });

  test("a test that fails twice is not called flaky", async () => {
    const { judge } = await project(results("ok 1 a", "ok 2 b"), { checks: { test: tapCheck } });
    const { findings } = await judge(results("ok 1 a", "not ok 2 b"), { nameFlaky: true });
    expect(findings.map(({ test, flaky }) => [test, flaky])).toEqual([["b", undefined]]);
  });

  test("quarantine excuses one", async () => {
    const { judge } = await project(results("ok 1 a", "ok 2 retries"), {
      checks: flakyCheck(),
      quarantine: ["**::retries"],
    });
    expect(await judge({ changed: "" })).toMatchObject({
      passed: true,
      findings: [{ severity: "warn", test: "retries" }],
    });
  });
});

describe("the cache", () => {
  test("a chain of three changes is four runs, and a new process adds none", async () => {
    const { run, runs } = counted(tapCheck.run);
    const { repo, floor, newFloor, baseline } = await project(results("ok 1 a"), {
      checks: { test: { ...tapCheck, run } },
    });
    await baseline();
    let base = repo.base;
    for (const name of ["a", "b", "c"]) {
      const head = repo.commit({ [name]: "" });
      await Promise.all([floor.judge({ base, head }), floor.judge({ base, head })]);
      base = head;
    }
    expect((await newFloor().judge({ base: repo.base, head: repo.commit({}) })).passed).toBe(true);
    expect(runs()).toBe(4);
  });

  test("a failure of the machine is not kept", async () => {
    const database = path.join(scratchDir(), "database");
    const run = `if [ -f ${database} ]; then cat results; else sed 's/^ok/not ok/' results; fi > "$PAWL_REPORT"`;
    const { repo, newFloor } = await project(results("ok 1 a"), { checks: { test: { run, format: "tap" } } });
    expect((await newFloor().baseline(repo.base)).problems).toHaveLength(1);
    fs.writeFileSync(database, "");
    expect((await newFloor().baseline(repo.base)).problems).toEqual([]);
  });

  test("an aborted request rejects, and one that shared its run goes on", async () => {
    const marker = path.join(scratchDir(), "started");
    const { repo, floor } = await project({ a: "" }, { checks: { slow: `if mkdir ${marker}; then sleep 100; fi` } });
    const controller = new AbortController();
    const first = floor.baseline(repo.base, { signal: controller.signal });
    await until(() => fs.existsSync(marker), "the check to start");
    const second = floor.baseline(repo.base);
    controller.abort();
    await expect(first).rejects.toThrow(/abort/i);
    expect((await second).problems).toEqual([]);
  });
});

describe("the scope rule", () => {
  test("counts both sides of a rename, against the slack, and runs no command", async () => {
    const { run, runs } = counted("true");
    const { repo, floor, commit } = await project(
      { "old.txt": "some text\n" },
      { checks: { run }, always_in_scope: ["locales"] },
    );
    const head = commit({
      "old.txt": null,
      "src/.new é.txt": "some text\n",
      "locales/fr.json": "",
      "app/[id].js": "",
      "-x": "",
    });
    const judge = (slack: number, rules: string[] = []) =>
      floor.judgeChange({
        base: repo.base,
        head,
        scope: { globs: ["src/**", "app/[id].js"], slack },
        allowances: { test_changes: [], rules },
      });
    expect(blocks(await judge(1))).toEqual(["scope -x", "scope old.txt"]);
    expect((await judge(2)).passed).toBe(true);
    expect((await judge(1, ["scope:old.txt"])).passed).toBe(true);
    expect(runs()).toBe(0);
  });
});
