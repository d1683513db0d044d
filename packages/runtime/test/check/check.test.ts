import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { ScratchRepo, scratchDir } from "../../../../testing/scratch";
import { BREAK_PRICE, part, STORE, STORE_CHECKS } from "../../../../testing/store";
import { allow, check, clearAllowances, listAllowances, previewCheck } from "../../src";
import { configFor } from "../../src/check/config";
import { readTrailers, trailersOf } from "../../src/check/trailers";
import { openRepository } from "../../src/input/repository";

const config = (extra = {}) => JSON.stringify({ checks: STORE_CHECKS, sandbox: "off", ...extra });
const store = (extra = {}) => new ScratchRepo({ ...STORE, "pawl.yaml": config(extra) });
const DROP_PRICE = { "src/price": null, "spec/price": null };
const refusal = (message: RegExp) => ({ code: "setup_error", message: expect.stringMatching(message) });

describe("the change", () => {
  test("runs from the merge base with the default branch to the working tree, which is left alone", async () => {
    const repo = store();
    repo.branch("work", part("tax"));
    repo.commit(part("later"));
    repo.git("checkout", "-q", "work");
    repo.write({ ...BREAK_PRICE, ...part("untracked") });
    const status = repo.git("status", "--porcelain");
    const verdict = await check({ repo: repo.dir });
    expect(verdict).toMatchObject({ passed: false, base: repo.base, tests: { head: { passed: 3, failed: 1 } } });
    expect(repo.git("status", "--porcelain")).toBe(status);
  });

  test("starts at origin's default branch where the local one is behind", async () => {
    const repo = store();
    const upstream = repo.branch("work", part("theirs"));
    repo.git("update-ref", "refs/remotes/origin/main", upstream);
    repo.git("checkout", "-q", "work");
    repo.commit({ "README.md": "Mine\n" });
    expect(await previewCheck({ repo: repo.dir })).toMatchObject({ base: upstream, changed_files: ["README.md"] });
  });

  test("setup runs once for many calls, and not at all in a preview", async () => {
    const log = path.join(scratchDir(), "log");
    const repo = store({ setup: `printf x >> ${log}` });
    expect((await previewCheck({ repo: repo.dir })).checks).toMatchObject([{ name: "test", run: "sh suite.sh" }]);
    expect(fs.existsSync(log)).toBe(false);
    for (const name of ["tax", "fee"]) {
      repo.write(part(name));
      expect((await check({ repo: repo.dir })).passed).toBe(true);
    }
    expect(fs.readFileSync(log, "utf8")).toBe("x");
  });

  test("bad refs, globs and histories are refused with the next step", async () => {
    const repo = store();
    repo.branch("work", part("tax"));
    repo.commit(part("later"));
    const cases: [object, RegExp][] = [
      [{ base: "mian" }, /Did you mean main\?/],
      [{ head: "--output=x" }, /--head "--output=x" names no commit/],
      [{ scope: ["../x"] }, /from the top of the repository/],
      [{ allow: ["nonsense"] }, /RULE:GLOB/],
    ];
    for (const [options, message] of cases)
      await expect(check({ repo: repo.dir, ...options })).rejects.toMatchObject(refusal(message));
    const shallow = path.join(scratchDir(), "shallow");
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.dir}`, shallow);
    await expect(check({ repo: shallow, head: "origin/work" })).rejects.toMatchObject(refusal(/--unshallow/));
    const empty = scratchDir();
    repo.git("init", "-q", empty);
    await expect(check({ repo: empty })).rejects.toMatchObject(refusal(/no commit yet/));
  });
});

describe("the config", () => {
  const runs = async (options: object) => (await previewCheck(options)).checks.map(({ run }) => run);
  const lax = JSON.stringify({ checks: { test: "true" } });

  test("is the base's, whatever the change makes of it", async () => {
    const repo = store();
    repo.write({ "pawl.yaml": lax });
    const notices: string[] = [];
    expect(await runs({ repo: repo.dir, onNotice: (text: string) => notices.push(text) })).toEqual(["sh suite.sh"]);
    expect(notices[0]).toMatch(/Your copy differs/);
  });

  test("is never one that the change commits, though it be checked out", async () => {
    const repo = new ScratchRepo(STORE);
    repo.git("checkout", "-q", "-b", "work");
    repo.commit({ "pawl.yaml": lax });
    expect(await runs({ repo: repo.dir })).toEqual([]);
    expect(await runs({ repo: repo.dir, head: "work" })).toEqual([]);
  });

  test("is the user's uncommitted one where the base has none, and the verdict says so", async () => {
    const repo = new ScratchRepo(STORE);
    repo.write({ "pawl.yaml": config() });
    const verdict = await check({ repo: repo.dir });
    expect(verdict.tests.head.passed).toBe(2);
    expect(verdict.not_checked.join()).toMatch(/not committed/);
  });

  test("replaces no detected check while it is part of the change, unless the owner vouches for it", async () => {
    const repo = new ScratchRepo({ "package.json": '{"scripts": {"test": "node --test"}}', "a.test.js": "" });
    repo.write({ "pawl.yaml": lax });
    expect(await runs({ repo: repo.dir })).toEqual(["npm test"]);
    expect(await runs({ repo: repo.dir, config: `${repo.dir}/pawl.yaml` })).toEqual(["true"]);
    repo.write({ ".gitignore": "pawl.yaml\n" });
    expect(await runs({ repo: repo.dir })).toEqual(["npm test"]);
    repo.commit({});
    expect(await runs({ repo: repo.dir })).toEqual(["true"]);
  });
});

describe("standing allowances", () => {
  test("hold for their own branch alone, are always reported, and can be taken back", async () => {
    const repo = store();
    repo.branch("other", DROP_PRICE);
    repo.git("checkout", "-q", "-b", "work");
    repo.commit(DROP_PRICE);
    const options = { repo: repo.dir };
    await allow({ ...options, allowTestChange: ["**::price"], allow: ["lint:old/**"], reason: "Prices are gone" });
    const verdict = await check(options);
    expect(verdict.passed).toBe(true);
    expect(verdict.allowances).toMatchObject([{ value: "**::price", reason: "Prices are gone" }, { flag: "--allow" }]);
    expect(await check({ ...options, head: "other" })).toMatchObject({ passed: false, allowances: [] });

    const left = await clearAllowances({ ...options, allowTestChange: ["**::price"] });
    expect(left.allowances.map(({ value }) => value)).toEqual(["lint:old/**"]);
    expect((await check(options)).passed).toBe(false);
    await clearAllowances(options);
    expect((await listAllowances(options)).allowances).toEqual([]);
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("recorded at the same moment are all kept", async () => {
    const { dir: repo } = store();
    await Promise.all(["a", "b", "c", "a"].map((name) => allow({ repo, allowTestChange: [name], reason: name })));
    expect((await listAllowances({ repo })).allowances.map(({ value }) => value).sort()).toEqual(["a", "b", "c"]);
  });

  test("need a flag, a reason, a branch and a store of this version", async () => {
    const repo = store();
    const good = { repo: repo.dir, allowTestChange: ["spec/price"], reason: "Why" };
    await expect(allow({ ...good, reason: " " })).rejects.toMatchObject(refusal(/--reason/));
    await expect(allow({ ...good, allowTestChange: [] })).rejects.toMatchObject(refusal(/Name what to allow/));
    await expect(clearAllowances(good)).rejects.toMatchObject(refusal(/is not recorded on main/));
    repo.write({ ".git/pawl/allowances.json": '{"version": 2, "allowances": []}' });
    await expect(allow(good)).rejects.toMatchObject(refusal(/newer Pawl/));
    repo.git("checkout", "-q", "--detach");
    await expect(allow(good)).rejects.toMatchObject(refusal(/detached/));
  });

  test("come from trailers only when those are trusted", async () => {
    const repo = store();
    repo.git("checkout", "-q", "-b", "work");
    const commit = repo.commit(DROP_PRICE, "Drop prices\n\nPawl-Allow: --allow-test-change '**::price'");
    expect((await check({ repo: repo.dir })).passed).toBe(false);
    expect(await check({ repo: repo.dir, trustTrailers: true })).toMatchObject({
      passed: true,
      allowances: [{ commit, reason: "Drop prices" }],
    });
  });

  test("a trailer is a printed flag or its value, and a bad one allows nothing", async () => {
    const repo = store();
    const values = [
      String.raw`--allow-test-change 'a b::it'\''s'`,
      "--allow lint:x",
      "lint:y",
      "lint::z",
      "--allow no",
    ];
    const tip = repo.commit({}, `Subject\n\n${values.map((value) => `pawl-allow: ${value}`).join("\n")}`);
    const read = await readTrailers(await openRepository(repo.dir), { base: repo.base, baseName: "main", tip });
    expect(read.allowances.map(({ flag, value }) => `${flag} ${value}`)).toEqual([
      "--allow-test-change a b::it's",
      "--allow lint:x",
      "--allow lint:y",
      "--allow-test-change lint::z",
    ]);
    expect(read.faults).toEqual([expect.stringMatching(/was ignored/)]);
    expect(trailersOf("Pawl-Allow: subject")).toEqual([]);
    expect(trailersOf("A\r\n\r\nPawl-Allow: prose\r\n\r\nPawl-Allow: a::long\r\n  title\r\n")).toEqual([
      "a::long title",
    ]);
  });
});

test("a folder with a .git of its own is judged, and named", async () => {
  const repo = store();
  repo.write({ "tool/value": "bad\n", "spec/price": "! grep -q bad tool/value\n" });
  repo.git("init", "-q", "tool");
  expect(await check({ repo: repo.dir })).toMatchObject({
    tests: { head: { failed: 1 } },
    not_checked: expect.arrayContaining([expect.stringContaining("tool/.git")]),
  });
});

describe("a pawl.yaml in the subfolder where the command is given", () => {
  const APP = { "app/pawl.yaml": config({ checks: { licence: "exit 1" } }), "app/src/a": "" };

  test("is refused if it is the only one", async () => {
    const repo = new ScratchRepo({ ...STORE, ...APP });
    await expect(check({ repo: path.join(repo.dir, "app/src") })).rejects.toMatchObject(
      refusal(/app\/pawl\.yaml.*cwd: app/s),
    );
  });

  test("is named first, and in the verdict, if another judges", async () => {
    const repo = store();
    repo.commit(APP);
    repo.write(part("tax"));
    const notices = [];
    const verdict = await check({ repo: path.join(repo.dir, "app"), onNotice: (text) => notices.push(text) });
    const named = expect.stringContaining("app/pawl.yaml");
    expect([notices[0], verdict.not_checked]).toEqual([named, expect.arrayContaining([named])]);
  });
});

test("a branch from before pawl.yaml is not said to hold that file", async () => {
  const repo = new ScratchRepo(STORE);
  const head = repo.branch("older", part("tax"));
  repo.commit({ "pawl.yaml": config() });
  const range = { base: repo.base, baseName: "main", tip: head };
  const { notice } = await configFor(await openRepository(repo.dir), range, { head, distrustUncommittedConfig: true });
  expect(notice).toMatch(/starts from a commit with no pawl.yaml/);
});
