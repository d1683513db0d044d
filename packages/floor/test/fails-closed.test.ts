import fs from "node:fs";
import path from "node:path";
import { probeSandbox } from "@pawl/process";
import { expect, onTestFinished, test } from "vitest";
import { anyCheckRan } from "../src";
import { breakDouble, NODE_TEST, project, shop, swap } from "./project";

const config = { checks: { test: "node --test" } };

test("a change that only tests skipped for a withheld variable reach blocks, with the grant", async () => {
  const { judge } = await project(
    {
      ...shop,
      "src/db.js": "export const token = process.env.API_TOKEN;\nexport const rows = () => 1;\n",
      "test/db.test.js": `${NODE_TEST}import { rows, token } from "../src/db.js";
test("counts", { skip: !token }, () => assert.equal(rows(), 1));\n`,
    },
    config,
    { API_TOKEN: "a-value-for-this-test" },
  );
  expect((await judge({ "src/db.js": swap("=> 1", "=> 2") })).findings).toMatchObject([
    { severity: "block", needs_config: true, message: expect.stringContaining("env: { API_TOKEN: $API_TOKEN }") },
  ]);
  const other = await judge({ "src/price.js": swap("n * 2", "n + n") });
  expect([other.passed, other.not_checked.join()]).toEqual([true, expect.stringContaining("API_TOKEN")]);
});

test("a check with no tests on either side did not run, and a first test counts", async () => {
  const { "test/price.test.js": first, ...untested } = shop;
  const { judge } = await project(untested, config);
  const broken = await judge({ "src/price.js": "syntax error(\n" }, { needsCheck: true });
  expect([broken.passed, anyCheckRan(broken)]).toEqual([false, false]);
  expect((await judge({ "test/price.test.js": first }, { needsCheck: true })).passed).toBe(true);
});

test("a change that breaks every test is told to mend them, not to change the setup", async () => {
  const { judge } = await project(shop, config);
  const { findings } = await judge({ "src/price.js": swap(/n [*/] 2/g, "0") });
  const { message } = findings.find(({ rule }) => rule === "checks");
  expect(message).toMatch(/none passes\. Mend what its output shows\.$/);
});

test("a change's author cannot excuse a test that is still there and does nothing", async () => {
  const { judge } = await project(shop, config);
  const passes = async (from: string | RegExp, to: string) =>
    (await judge({ ...breakDouble, "test/price.test.js": swap(from, to) }, { ownAllowances: { test_changes: ["**"] } }))
      .passed;
  expect(await passes('test("doubles"', 'if (false) test("doubles"')).toBe(false);
  expect(await passes('"doubles", () => {', '"doubles", () => { return;')).toBe(false);
  expect(await passes(/test\("doubles".*/, "")).toBe(true);
});

test.skipIf(!(await probeSandbox()).available)("only a hidden check sees the folder of its script", async () => {
  // A sandbox may have a /tmp of its own.
  const held = fs.mkdtempSync("/var/tmp/held-out-");
  onTestFinished(() => fs.rmSync(held, { recursive: true }));
  fs.writeFileSync(path.join(held, "run.sh"), `cat ${held}/answers\n`);
  fs.writeFileSync(path.join(held, "answers"), "42\n");
  const checks = { held: { run: `sh ${held}/run.sh`, kind: "exit", hidden: true } } as const;
  const { repo, workspace, judge } = await project({ "a.txt": "" }, { checks }, {}, true);
  expect((await judge({ "a.txt": "more" })).findings).toEqual([]);
  const command = `cat ${held}/run.sh ${held}/answers`;
  expect((await workspace.use(repo.base, (checkout) => checkout.run({ command }))).output).not.toMatch(/42|cat \//);
});

test("the end of a token is masked where a check's output is cut", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const { judge } = await project({ "say.sh": "true\n" }, { checks: { build: "sh say.sh" } });
  const say = `printf 'ghp_%s' ${token.slice(4)}; printf ' %03980d' 0; exit 1\n`;
  const { findings } = await judge({ "say.sh": say });
  expect(findings.find(({ rule }) => rule === "checks")?.detail).not.toContain(token.slice(-8));
});
