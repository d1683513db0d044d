// What the runners on Node ran, from V8's coverage, and probes through each of them.
import { describe, expect, test } from "vitest";
import { lacks, toolsDir } from "../../../testing/tools";
import { manifest, nodeTools, swap } from "./project";
import { lineOf, spanOf, tracing } from "./traced";

const lacksTools = lacks(`test -x ${nodeTools}/.bin/jest`);

const FUNCTIONS = `function double(n: number): number {
  return n * 2;
}

function unused(n: number): number {
  return n + 1;
}

function inChild(): string {
  return "from the child";
}

function golden(): string {
  return fs.readFileSync("test/golden.txt", "utf8");
}
`;

interface Runner {
  name: string;
  run: string;
  header?: string;
  isModule?: boolean;
  isTyped?: boolean;
  /** It takes V8's coverage itself, so the trace has no blocks. */
  isShared?: boolean;
}

function filesFor({ header = "", isModule, isTyped }: Runner) {
  const extension = isTyped ? "ts" : "js";
  const load = (names: string, from: string) =>
    isModule ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`;
  const exported = "{ double, unused, inChild, golden }";
  const types = isTyped ? "interface Price {\n  cents: number;\n}\n\n" : "";
  const source = `${load("fs", "node:fs")}\n\n${types}${isTyped ? FUNCTIONS : FUNCTIONS.replace(/: \w+/g, "")}
${isModule ? `export ${exported};` : `module.exports = ${exported};`}\n`;
  const top = `${header}\n${load("assert", "node:assert")}\n`;
  const priceTest = `${top}${load("{ double, golden }", `../src/price.${extension}`)}
it("doubles", () => {
  assert.equal(double(2), 4);
  for (const n of []) {
    assert.equal(n, 0);
  }
});
it("is golden", () => {
  assert.equal(golden(), "gold");
});
`;
  const names = { source: `src/price.${extension}`, test: `test/price.test.${extension}` };
  const base = {
    ".gitignore": "coverage\nnode_modules\n",
    "package.json": manifest({}, { ...(isModule && { type: "module" }), ava: { failWithoutAssertions: false } }),
    "test/golden.txt": "gold",
    [`test/other.test.${extension}`]: `${top}it("adds", () => { assert.equal(1 + 1, 2); });\n`,
  };
  const child = {
    "cli.js": `${load("{ inChild }", "./src/price.js")}\nconsole.log(inChild());\n`,
    "test/cli.test.js": `${top}${load("{ execSync }", "node:child_process")}
      it("prints", () => { assert.match(execSync("node cli.js").toString(), /child/); });`,
  };
  const change = { [names.source]: source, [names.test]: priceTest, ...(!isTyped && child) };
  return { base, change, source, priceTest, names };
}

const nodeTest = { header: 'import { it } from "node:test";', isModule: true };
const vitest = { isModule: true, isTyped: true };

describe.skipIf(lacksTools).each<Runner>([
  { name: "node:test", run: "node --test", ...nodeTest },
  { name: "node:test under c8", run: "c8 node --test", ...nodeTest, isShared: true },
  { name: "Vitest 4", run: "vitest --globals --maxWorkers=1", ...vitest },
  { name: "Vitest 3", run: `${toolsDir}/runners-node/node_modules/.bin/vitest --globals --pool=threads`, ...vitest },
  { name: "Jest", run: "jest -i" },
  { name: "Jest with its own coverage", run: "jest --coverage --maxWorkers=2" },
  { name: "Mocha", run: "mocha" },
  { name: "AVA", run: "ava", header: `const it = require("${nodeTools}/ava/entrypoints/main.cjs");` },
])("$name", (runner) => {
  test("tells what each file ran and read, and runs chosen tests on other source", async () => {
    const { base, change, source, priceTest, names } = filesFor(runner);
    const { caseOf } = await tracing(base, { setup: false, checks: { test: runner.run } });
    const { traces, tests, probe } = await caseOf(change);
    expect(traces.notChecked).toEqual([]);
    expect(tests.head.map(({ status }) => status)).toEqual(Array(runner.isTyped ? 3 : 4).fill("passed"));

    const reach = (name: string) => traces.reach(names.source, spanOf(source, `function ${name}`));
    expect(reach("double")).toEqual({ testFiles: [names.test] });
    expect(reach("unused")).toEqual({ testFiles: [] });
    expect(reach("inChild")).toEqual({ testFiles: runner.isTyped ? [] : ["test/cli.test.js"] });

    const ran = (words: string) => traces.testLineRan(names.test, lineOf(priceTest, words));
    expect([ran("double(2)"), ran("equal(n, 0)")]).toEqual([true, runner.isShared ?? false]);
    expect(traces.accessesBy(names.source)).toEqual([
      {
        kind: "read",
        path: "test/golden.txt",
        by: names.source,
        line: lineOf(source, "readFileSync"),
        testFiles: [names.test],
      },
    ]);
    const calledBy = (title: string) =>
      traces.usedBy(tests.head.find((one) => one.title === title) ?? { suite: [], title })?.called;
    expect(calledBy("doubles")).toContain(names.source);
    expect(calledBy("adds")).not.toContain(names.source);

    const files = new Map([[names.source, swap("n * 2", "n * 3")(source)]]);
    const chosen = { suite: [], title: "doubles" };
    const result = await probe({ files, testFiles: [names.test], test: chosen, timeoutMs: 120_000 });
    expect(result).toMatchObject({ ranAlone: true, errors: [] });
    expect(result.tests.filter(({ status }) => status !== "skipped")).toMatchObject([{ ...chosen, status: "failed" }]);
  });
});

const HEADER = 'import assert from "node:assert";\nimport { test } from "node:test";\n';
const tax = "export function tax(n) {\n  return n / 10;\n}\n";
const plain = {
  ".gitignore": "dist\ncoverage\n",
  "package.json": manifest({}, { type: "module" }),
  "test/old.test.js": `${HEADER}test("old", () => {});`,
};
const withNodeTest = { setup: false as const, checks: { test: "node --test" } };
const whole = { line: 1, endLine: 3 };

describe("no function is said never to have run", () => {
  const run = 'import("./src/tax.js").then(({ tax }) => tax(1))';
  test.each([
    ["an environment of its own", `execFileSync(process.execPath, ["-e", '${run}'], { env: {} });`],
    ["ended before", `spawnSync(process.execPath, ["-e", '${run}.then(() => process.kill(process.pid, 9))']);`],
    ["a worker thread", `await once(new Worker('${run}', { eval: true }), "exit");`],
    ["reads that file", 'new Function(fs.readFileSync("src/tax.js", "utf8").replace("export", "return"))()(1);'],
    ["no source map", 'fs.cpSync("src", "dist", { recursive: true }); (await import("../dist/tax.js")).tax(1);'],
    [
      "took V8's coverage",
      'const s = new Session(); s.connect(); s.post("Profiler.enable"); s.post("Profiler.startPreciseCoverage"); s.post("Profiler.takePreciseCoverage");',
    ],
  ])("where the doubt is: %s", async (doubt, body) => {
    const { caseOf } = await tracing(plain, withNodeTest);
    const { traces, tests } = await caseOf({
      "src/tax.js": tax,
      "test/tax.test.js": `${HEADER}import fs from "node:fs";
        import { execFileSync, spawnSync } from "node:child_process";
        import { once } from "node:events";
        import { Session } from "node:inspector";
        import { Worker } from "node:worker_threads";
        test("taxes", async () => { ${body} });`,
    });
    expect(tests.head.map(({ status }) => status)).toEqual(["passed", "passed"]);
    expect(traces.reach("src/tax.js", whole).doubt).toContain(doubt);
  });
});

test("a build is followed back to its source, and a probe that it does not reach says so", async () => {
  const typed = `type Cents = number;\n\n${tax.replace("(n)", "(n: Cents)")}\nexport function unused() {\n  return 1;\n}\n`;
  const build = `${toolsDir}/runners-node/node_modules/.bin/esbuild src/tax.ts --sourcemap --outdir=dist`;
  const change = {
    "src/tax.ts": typed,
    "test/tax.test.js": `${HEADER}import { tax } from "../dist/tax.js";\ntest("taxes", () => assert.equal(tax(10), 1));`,
  };
  const request = {
    files: new Map([["src/tax.ts", swap("10", "5")(typed)]]),
    testFiles: ["test/tax.test.js"],
    timeoutMs: 60_000,
  };
  const base = { ...plain, "src/tax.ts": "" };

  const asCheck = await (await tracing(base, { setup: false, checks: { build, test: "node --test" } })).caseOf(change);
  expect(asCheck.traces.reach("src/tax.ts", spanOf(typed, "function tax"))).toEqual({
    testFiles: ["test/tax.test.js"],
  });
  expect(asCheck.traces.reach("src/tax.ts", spanOf(typed, "function unused"))).toEqual({ testFiles: [] });
  expect((await asCheck.probe(request)).tests).toMatchObject([{ status: "failed" }]);

  const inSetup = await (await tracing(base, { ...withNodeTest, setup: build })).caseOf(change);
  expect((await inSetup.probe(request)).fault).toBe("the tests run dist/tax.js, which no check builds again");
});

test.skipIf(lacksTools).each([
  ["c8 --reporter=text node --test", HEADER],
  ["node --test --experimental-test-coverage", HEADER],
])("`%s` reports the same coverage with a trace as without", async (run, header) => {
  const change = {
    "src/tax.js": "export function tax(n) {\n  if (n < 0) {\n    return 0;\n  }\n  return n / 10;\n}\n",
    "test/tax.test.js": `${header}import { tax } from "../src/tax.js";\ntest("taxes", () => { tax(1); });`,
  };
  const table = async (trace: boolean) => {
    const { comparisons } = await (await tracing(plain, { setup: false, trace, checks: { test: run } })).caseOf(change);
    const { output, trace: traced } = comparisons[0]?.head.observation ?? {};
    expect(Boolean(traced?.units.length)).toBe(trace);
    return output?.split("\n").filter((line) => line.includes("|"));
  };
  const without = await table(false);
  expect(without?.join()).toMatch(/tax\.js +\| +66\.6/);
  expect(await table(true)).toEqual(without);
});

test.skipIf(lacksTools).each([
  ["vitest --globals", 'it.fails("is known", () => { throw new Error(); });'],
  ["jest", 'it.failing("is known", () => { throw new Error(); });'],
  [
    `${toolsDir}/floor-tracers/bin/node --test`,
    'require("node:test").test("is known", { expectFailure: true }, () => { throw new Error(); });',
  ],
])("under `%s`, a test that fails as it is marked to is no pass", async (run, text) => {
  const { caseOf } = await tracing(
    { "package.json": manifest({}), "a.test.js": text },
    { setup: false, checks: { test: run } },
  );
  expect((await caseOf({ "README.md": "" })).tests.head).toMatchObject([{ status: "skipped", expectedToFail: true }]);
});

test.skipIf(lacksTools)("under Jest, a file that is traced anew still shows the lines that did not run", async () => {
  const price = "exports.price = (n) => {\n  if (n < 0) {\n    return 0;\n  }\n  return n;\n};\n";
  const spec = 'test("costs", () => expect(require("./price.js").price(1)).toBe(1));\n';
  const { caseOf } = await tracing(
    { "package.json": manifest({}), "price.js": "exports.price = (n) => n;\n", "a.test.js": spec, "b.test.js": spec },
    // That flag gives each file a tracer of its own, and fails a file that is kept in memory.
    { setup: false, checks: { test: "jest -i --detectLeaks" } },
  );
  const { traces, tests } = await caseOf({ "price.js": price });
  expect(tests.head.map(({ status }) => status)).toEqual(["passed", "passed"]);
  expect(traces.units.map(({ code }) => code["price.js"].missed)).toEqual([[3], [3]]);
});

test("the tracer calls no function that a test spies on", async () => {
  const spying = `const fs = require("node:fs");
require("node:test").test("reads", (t) => {
  const cwd = t.mock.method(process, "cwd");
  fs.readFileSync("package.json");
  require("node:assert").equal(cwd.mock.callCount(), 0);
});`;
  const { caseOf } = await tracing({ "package.json": manifest({}) }, { setup: false, checks: { test: "node --test" } });
  expect((await caseOf({ "a.test.js": spying })).tests.head).toMatchObject([{ status: "passed" }]);
});
