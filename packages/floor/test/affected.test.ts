// Which tests run for a change, through each runner that can leave test files out.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { type Files, scratchDir } from "../../../testing/scratch";
import { lacks, toolsDir } from "../../../testing/tools";
import type { FloorConfig, JudgeRequest } from "../src";
import { blocks, manifest, nodeTools, project, swap } from "./project";

/** A project whose tests note their names when they run. */
async function selecting(files: Files, config: FloorConfig = {}) {
  const log = path.join(scratchDir(), "ran");
  const made = await project(files, { setup: false, probe_budget_secs: 0, ...config }, { RAN: log });
  const takeRuns = () => {
    const names = fs.existsSync(log) ? fs.readFileSync(log, "utf8").split("\n").filter(Boolean).sort() : [];
    fs.rmSync(log, { force: true });
    return names;
  };
  expect((await made.baseline()).problems).toEqual([]);
  takeRuns();
  const judge = async (change: Files, request: Partial<JudgeRequest> = {}) => {
    const verdict = await made.judge(change, { affected: true, ...request });
    return { ...verdict, ran: takeRuns(), blocks: blocks(verdict) };
  };
  return { ...made, judge, takeRuns };
}

const NODE = { run: "node --test", header: 'const { test } = require("node:test");\n' };

function spec(name: string, body: string, header = NODE.header) {
  return `${header}const assert = require("node:assert");\nconst fs = require("node:fs");\n${body.replace(
    /CHECK (.*)/s,
    `test("${name}", () => {\n  fs.appendFileSync(process.env.RAN, "${name}\\n");\n  $1\n});\n`,
  )}`;
}

const store = ({ run, header } = NODE): Files => ({
  "package.json": manifest({ test: run }),
  "README.md": "A store.\n",
  "src/rate.js": "exports.RATE = 2;\n",
  "src/price.js": 'const { RATE } = require("./rate.js");\nexports.price = (n) => n * RATE;\n',
  "src/name.js": 'exports.name = () => "store";\n',
  "test/a-rate.test.js": spec(
    "rate",
    'const { RATE } = require("../src/rate.js");\nCHECK assert.ok(RATE > 0);',
    header,
  ),
  "test/price.test.js": spec(
    "price",
    'const { price } = require("../src/price.js");\nCHECK assert.equal(price(2), 4);',
    header,
  ),
  "test/name.test.js": spec(
    "name",
    'const { name } = require("../src/name.js");\nCHECK assert.equal(name(), "store");',
    header,
  ),
});

const breakRate = { "src/rate.js": swap("2", "3") };
const touchName = { "src/name.js": swap("exports", "// The name.\nexports") };

describe.skipIf(lacks(`test -x ${nodeTools}/.bin/jest`))("on Node", () => {
  const toModules = (files: Files): Files =>
    Object.fromEntries(
      Object.entries(files).map(([file, text]) => [
        file,
        `${text}`
          .replace(/const (.*) = require\((.*)\);/g, "import $1 from $2;")
          .replace(/exports\.(\w+) =/, "export const $1 ="),
      ]),
    );

  test("with a compiler that fills much of Jest's heap, tracing does not start anew for each file", async () => {
    const config = `globalThis.compiler = Array.from({ length: 200 }, () => new Array(2 ** 17).fill(0));
const { prototype } = require("node:inspector").Session;
const { connect } = prototype;
prototype.connect = function () {
  require("node:fs").appendFileSync(process.env.RAN, "session\\n");
  return connect.call(this);
};
module.exports = {};`;
    const files = { ...store({ run: "jest -i", header: "" }), "jest.config.js": config };
    const { judge } = await selecting(files, { env: { NODE_OPTIONS: "--max-old-space-size=700" } });
    const { ran } = await judge({ ".env.test": "A=1\n" });
    // The other session traces the command itself.
    expect(ran).toEqual(["name", "price", "rate", "session", "session"]);
  });

  test.each([
    ["jest", 'jest.mock("../src/rate.js");', 1],
    ["jest", 'jest.spyOn(require("fs"), "existsSync");', 2],
    ["vitest run --globals", 'vi.mock("../src/rate.js");', 1],
    ["vitest run --globals --no-isolate", 'vi.mock("../src/name.js");', 2],
    ["node --test", 'const { test } = require("node:test");', 1],
  ])("with %s, a new test file with %s costs %i runs", async (run, code, count) => {
    const header = run === NODE.run ? NODE.header : "";
    const old = `${header}test("old", () => require("node:fs").appendFileSync(process.env.RAN, "old\\n"));\n`;
    const { judge } = await selecting(
      { "package.json": manifest({}), "src/rate.js": "", "src/name.js": "", "test/old.test.js": old },
      { checks: { test: run }, trace: false },
    );
    const change = { "src/rate.js": "// A rate.\n", "test/new.test.js": `${code}\ntest("new", () => {});\n` };
    const { ran } = await judge(change, { affected: false });
    expect(ran).toHaveLength(count);
  });

  test.each([
    ["node --test", store()],
    ["jest", store({ run: "jest", header: "" })],
    ["mocha", store({ run: "mocha", header: "const test = it;\n" })],
    ["vitest", toModules(store({ run: "vitest --globals", header: "" }))],
  ])("%s runs the tests that reach a change, also through a module that another loaded first", async (_, files) => {
    const { judge } = await selecting(files);
    const broken = await judge(breakRate);
    expect(broken.blocks).toEqual(["regression test/price.test.js::price"]);
    // The test that fails also runs by itself on the base.
    expect(broken.ran).toEqual(["price", "price", "rate"]);
    expect(broken.selection).toEqual({
      ran: 2,
      reused: 1,
      reasons: ["test/a-rate.test.js, test/price.test.js use src/rate.js."],
    });
    const prose = await judge({ "README.md": "A shop.\n" });
    expect(prose).toMatchObject({ passed: true, ran: [], selection: { ran: 0, reused: 3 } });
  });
});

const vitest1 = `${toolsDir}/runners-vitest1/node_modules/.bin/vitest`;

test.skipIf(lacks(`test -x ${vitest1}`))("a change that reaches no test passes under Vitest 1", async () => {
  const files = { "package.json": manifest({}), ".gitignore": "node_modules\n", "a.test.js": 'test("a", () => {});' };
  const { judge } = await selecting(files, { checks: { test: `${vitest1} run --globals` } });
  expect(await judge({ "README.md": "A store.\n" })).toMatchObject({ blocks: [], selection: { ran: 0, reused: 1 } });
});

describe("a test runs", () => {
  test("if it reads, lists, looks for or starts what changed", async () => {
    const { judge } = await selecting({
      ...store(),
      "data/tax.txt": "1",
      "pages/deep/one.html": "",
      "bin/cli.js": 'console.log(require("../src/name.js").name());\n',
      "test/reads.test.js": spec("reads", 'CHECK assert.equal(fs.readFileSync("data/t" + "ax.txt", "utf8"), "1");'),
      "test/lists.test.js": spec(
        "lists",
        'CHECK assert.equal(fs.readdirSync("pages", { recursive: true }).length, 2);',
      ),
      "test/looks.test.js": spec("looks", 'CHECK assert.ok(!fs.existsSync("flags/of" + "f"));'),
      "test/tries.test.js": spec("tries", 'CHECK assert.throws(() => require("../src/extra"));'),
      "test/starts.test.js": spec(
        "starts",
        'CHECK assert.match(require("node:child_process").execFileSync("node", ["bin/cli.js"]).toString(), /store/);',
      ),
    });
    const verdict = await judge({
      "data/tax.txt": "2",
      "pages/deep/two.md": "",
      "flags/off": "",
      "src/extra.js": "",
      "src/name.js": swap("store", "shop"),
    });
    expect(
      verdict.blocks
        .map((text) => text.split("::")[1])
        .sort()
        .join(),
    ).toBe("lists,looks,name,reads,starts,tries");
    expect(verdict.selection).toMatchObject({ ran: 6, reused: 2 });
  });

  test("always if it failed, starts a program that is not traced, or uses a built file", async () => {
    const { judge } = await selecting({
      ...store(),
      "package.json": manifest({ test: "mkdir -p out && cp src/rate.js out && node --test" }),
      ".gitignore": "out\n",
      "test/built.test.js": spec("built", 'CHECK assert.ok(fs.readFileSync("out/rate.js"));'),
      "test/shell.test.js": spec("shell", 'CHECK assert.ok(require("node:child_process").execSync("ls"));'),
      "test/fails.test.js": spec("fails", "CHECK assert.fail();"),
    });
    const verdict = await judge({ "README.md": "A shop.\n" });
    expect([...new Set(verdict.ran)]).toEqual(["built", "fails", "shell"]);
    expect(verdict.selection?.reasons.join()).toMatch(/out\/rate.js, which is built.*fails.test.js failed before/);
  });

  test("with all others if the change may bear on any", async () => {
    const { judge } = await selecting({
      ...store(),
      "package.json": manifest({ test: "node tools/seed.js && node --test" }),
      "tools/seed.js": 'require("../src/name.js");\n',
      "sql/1.sql": "",
    });
    const reasonFor = async (change: Files) => {
      const { ran, selection } = await judge(change);
      expect(ran).toEqual(["name", "price", "rate"]);
      return selection?.reasons[0]?.replace('All tests of the check "test", since ', "");
    };
    expect(await reasonFor({ "package.json": swap("shop", "store") })).toBe("package.json can bear on any test.");
    expect(await reasonFor(touchName)).toBe(
      "a setup file, or other code that runs for all tests, reaches src/name.js.",
    );
    expect(await reasonFor({ "sql/1.sql": "drop" })).toBe("no trace shows what uses sql/1.sql.");
    expect(await reasonFor({ "sql/2/up.sql": "" })).toBe("sql/2/up.sql lies among files that any test may need.");
  });
});

describe("a partial run", () => {
  test("shows the base's failures again, unless they need the other tests", async () => {
    const late = (check: string) => ({ ...store(), "test/z.test.js": spec("z", `CHECK ${check}`) });
    const config = { checks: { test: "node --test --test-concurrency=1" } };
    const settings = { ".editorconfig": "\n" };
    const untraced = spec("name", 'CHECK require("node:child_process").execFileSync("git", ["--version"]);');
    const broken = await selecting({ ...late("assert.fail();"), "test/name.test.js": untraced }, config);
    expect(await broken.judge(settings)).toMatchObject({ blocks: [], ran: ["name", "price", "rate", "z", "z"] });
    const first = spec("a", 'CHECK fs.writeFileSync("left", "");');
    const dependent = await selecting(
      { ...late('assert.ok(!fs.existsSync("left"));'), "test/a.test.js": first, ".gitignore": "left\n" },
      config,
    );
    expect((await dependent.judge(settings)).blocks).toEqual([]);
  });

  test("is never taken for a whole one, and serves the next base", async () => {
    const { judge, repo, newFloor, takeRuns } = await selecting(store());
    const first = await judge(touchName);
    expect(first.ran).toEqual(["name"]);
    repo.git("checkout", "-q", first.head);
    const second = repo.commit({ "src/price.js": swap("exports", "// The price.\nexports") });
    const third = repo.commit(breakRate);
    // No run has seen `second`. It starts from the results of its parent.
    const verdict = await newFloor().judge({ base: second, head: third, affected: true, nameFlaky: false });
    expect(blocks(verdict)).toEqual(["regression test/price.test.js::price"]);
    expect(takeRuns()).toEqual(["price", "price", "rate"]);
    const whole = await newFloor().judge({ base: repo.base, head: first.head });
    expect([whole.selection, takeRuns()]).toEqual([undefined, ["name", "price", "rate"]]);
  });

  test("is not made, nor a run of the base for its trace, if both trees have whole results", async () => {
    const log = path.join(scratchDir(), "ran");
    const { repo, commit, floor } = await project(store(), { setup: false }, { RAN: log });
    const request = { base: repo.base, head: commit(touchName) };
    await floor.judge(request);
    expect(await floor.judge({ ...request, affected: true })).toMatchObject({ passed: true });
    expect(fs.readFileSync(log, "utf8").split("\n").filter(Boolean)).toHaveLength(6);
  });

  test("gives the changed code no say in what is left out", async () => {
    const forge = `const dir = require("node:path").dirname(/"(.*?)"/.exec(process.env.NODE_OPTIONS)[1]);
if (process.argv[1].includes("price")) {
  require("node:fs").appendFileSync(dir + "/../left-out", "test/price.test.js\\0");
  process.reallyExit(0);
}
`;
    const { judge } = await selecting(store());
    const verdict = await judge({ "src/rate.js": `${forge}exports.RATE = 3;\n` });
    expect(verdict.passed).toBe(false);
    expect(verdict.tests.head.passed).toBe(2);
  });

  test("gives way to a whole one where a test needs an earlier one, or the command needs all", async () => {
    const header = "const test = it;\n";
    const ordered = await selecting({
      ...store({ run: "mocha", header }),
      "test/a-rate.test.js": spec("rate", "CHECK assert.ok((globalThis.ready = true));", header),
      "test/name.test.js": spec("name", 'require("../src/name.js");\nCHECK assert.ok(globalThis.ready);', header),
    });
    expect(await ordered.judge(touchName)).toMatchObject({ passed: true, selection: { ran: 3, reused: 0 } });
    const counting = await selecting({
      ...store(),
      "package.json": manifest({ test: 'node --test && grep -q price "$RAN"' }),
    });
    expect(await counting.judge(touchName)).toMatchObject({ passed: true, selection: { ran: 3, reused: 0 } });
    // The partial run is not tried again.
    expect((await counting.judge({ "src/name.js": swap("exports", "\nexports") })).ran).toEqual([
      "name",
      "price",
      "rate",
    ]);
  });
});

test.skipIf(lacks(`test -x ${nodeTools}/.bin/eslint`))(
  "ESLint looks at the changed files alone, unless a rule may look further",
  async () => {
    const config = `const fs = require("node:fs");
const note = { create: ({ filename }) => (fs.appendFileSync(process.env.RAN, \`\${filename.split("/").pop()}\\n\`), {}) };
const plugins = { react: { rules: { note } }, own: { rules: { note } } };
module.exports = [
  { plugins, rules: { "react/note": "error", "no-debugger": "error" } },
  { files: ["src/far.js"], rules: { "react/note": "off", "own/note": "error" } },
];
`;
    const { judge } = await selecting(
      { "eslint.config.js": config, "src/one.js": "", "src/two.js": "", "src/far.js": "" },
      { checks: { lint: "eslint src" } },
    );
    expect(await judge({ "src/one.js": "debugger;\n" })).toMatchObject({
      blocks: ["lint src/one.js"],
      ran: ["far.js", "one.js"],
    });
    expect((await judge({ "eslint.config.js": `${config}\n` })).ran).toEqual(["far.js", "one.js", "two.js"]);
  },
);

const python = `${toolsDir}/runners-python/bin/python`;

describe.skipIf(lacks(`test -x ${python}`))("in Python", () => {
  const testFile = (name: string, imports: string, check: string) => `import os
import unittest
${imports}

class Test(unittest.TestCase):
    def test_${name}(self):
        with open(os.environ["RAN"], "a") as log:
            log.write("${name}\\n")
        self.assertTrue(${check})
`;

  test.each(["pytest -n 1", "unittest"])("%s follows modules and files that an earlier test loaded", async (run) => {
    const { judge } = await selecting(
      {
        ".gitignore": "__pycache__\n.pytest_cache\n",
        "README.md": "A store.\n",
        "store/__init__.py": "",
        "store/rate.py": "RATE = 2\n",
        "store/limits.py": "from .rate import RATE\n\nMOST = RATE * 5\n",
        "store/tax.txt": "1",
        "store/tax.py":
          'import functools\n\n\n@functools.cache\ndef tax():\n    return open("store/t" + "ax.txt").read()\n',
        "tests/__init__.py": "",
        "store/plugin.py": "ON = True\n",
        // The text given to `eval` stands for a library that imports by name.
        "tests/test_plugin.py": testFile(
          "plugin",
          "import importlib",
          `eval("importlib.import_" + "module('store.plu" + "gin')").ON`,
        ),
        "tests/test_a.py": testFile("a", "from store import limits, plugin, tax", "limits.MOST and tax.tax()"),
        "tests/test_limits.py": testFile("limits", "from store.limits import MOST", "MOST == 10"),
        "tests/test_named.py": testFile(
          "named",
          "import importlib",
          'importlib.import_module("store.ra" + "te").RATE == 2',
        ),
        "tests/test_tax.py": testFile("tax", "from store.tax import tax", 'tax() == "1"'),
      },
      { checks: { test: `${python} -m ${run}` } },
    );
    const rate = await judge({ "store/rate.py": "RATE = 3\n" });
    expect(rate.blocks.map((text) => text.split(" ").at(-1)).sort()).toEqual(["test_limits", "test_named"]);
    expect(rate.selection, rate.selection?.reasons.join(" ")).toMatchObject({ ran: 3, reused: 2 });
    expect((await judge({ "store/plugin.py": "ON = False\n" })).blocks).toHaveLength(1);
    expect((await judge({ "store/tax.txt": "2" })).blocks).toHaveLength(1);
    expect(await judge({ "README.md": "A shop.\n" })).toMatchObject({ passed: true, ran: [] });
  });

  test("an import by a computed name cannot get a new page of prose", async () => {
    const { judge } = await selecting(
      {
        ".gitignore": "__pycache__\n.pytest_cache\n",
        "conftest.py": 'import importlib\n\nimportlib.import_module("o" + "s")\n',
        "tests/test_other.py": testFile("other", "", "os.sep"),
      },
      { checks: { test: `${python} -m pytest` } },
    );
    expect((await judge({ "NOTES.md": "x" })).ran).toEqual([]);
  });

  test("a function that runs as its module loads, or a new page of prose, does not make all tests run", async () => {
    const rate = "def make():\n    return 2\n\n\nRATE = make()\n";
    const { judge, floor, commit, repo, takeRuns } = await selecting(
      {
        ".gitignore": "__pycache__\n.pytest_cache\n",
        "store/__init__.py": "",
        "store/rate.py": rate,
        "tests/test_rate.py": testFile("rate", "from store.rate import RATE", "RATE"),
        "tests/test_other.py": testFile("other", "", "os.sep"),
      },
      { checks: { test: `${python} -m pytest` } },
    );
    expect((await judge({ "NOTES.md": "x" })).ran).toEqual([]);
    const [first, second] = ["3", "4"].map((value) => commit({ "store/rate.py": rate.replace("2", value) }));
    await floor.judge({ base: repo.base, head: first, affected: true });
    await floor.judge({ base: first, head: second, affected: true });
    expect(takeRuns()).toEqual(["rate", "rate"]);
  });
});

describe("when a change reaches no test of node:test", () => {
  const unused = { "src/new.js": "exports.NEW = 1;\n" };
  const failing = spec("new", "CHECK assert.ok(false);");

  /** Also tells whether Node started at all, by the log that it is told to write. */
  async function watching(run: string, files: Files = {}) {
    const mark = path.join(scratchDir(), "started");
    const env = { NODE_OPTIONS: `--trace-event-categories=node --trace-event-file-pattern=${mark}` };
    const { judge } = await selecting({ ...store({ ...NODE, run }), ...files }, { env });
    return async (change: Files) => {
      fs.rmSync(mark, { force: true });
      return { ...(await judge(change)), hasStarted: fs.existsSync(mark) };
    };
  }

  test.each(["node --test", "node --test test/*.test.js"])(
    "`%s` does not start, unless it would find a new file",
    async (run) => {
      const judge = await watching(run);
      expect(await judge(unused)).toMatchObject({ passed: true, hasStarted: false, selection: { ran: 0, reused: 3 } });
      expect(await judge({ "test/new.test.js": failing })).toMatchObject({ passed: false, ran: ["new"] });
    },
  );

  test("a new file counts by what the command names, whatever it is called", async () => {
    const judge = await watching("node --test test/*.js src/*.check.js", { "src/a.check.js": spec("a", "CHECK") });
    expect(await judge({ "src/new.check.js": failing })).toMatchObject({ passed: false, ran: ["new"] });
  });

  test("in a folder named test, Node 20 runs every file", async () => {
    const { judge } = await selecting(store(), { checks: { test: { run: "node --test", cwd: "test" } } });
    const isFound = process.versions.node.startsWith("20.");
    expect((await judge({ "test/new.spec.js": failing })).ran).toEqual(isFound ? ["new"] : []);
  });

  test("a command that does more than start Node's runner starts", async () => {
    const judge = await watching("node --test && test ! -e src/new.js");
    expect(await judge(unused)).toMatchObject({ passed: false, hasStarted: true });
  });
});

describe("a file that no trace shows", () => {
  const site = {
    ...store(),
    ".mailmap": "",
    "public/locales/index.js": "",
    "public/locales/de/shop.json": "{}",
    "public/icons/cart.png": "",
    // It stands for code that hands a path to a native library.
    "src/name.js": 'exports.name = () => "store";\nexports.texts = (id) => ["locales", id].join("/");\n',
  };
  const german = { "public/locales/de/shop.json": "[]" };

  test("runs the tests that name its folder if it is a translation, and else all", async () => {
    const { judge } = await selecting(site);
    expect((await judge(german)).ran).toEqual(["name"]);
    expect((await judge({ "public/locales/fr/shop.json": "[]" })).ran).toEqual(["name"]);
    expect((await judge({ "public/icons/cart.png": "x" })).ran).toEqual(["name", "price", "rate"]);
    expect((await judge({ ".mailmap": "# Names\n" })).ran).toEqual([]);
  });

  test("runs all if a config file names its folder", async () => {
    const { judge } = await selecting({ ...site, "vite.config.js": 'exports.texts = "public/locales";\n' });
    expect((await judge(german)).ran).toEqual(["name", "price", "rate"]);
  });
});

test("a file that is read while an error's stack is written leaves the trace whole", async () => {
  const mapping = 'Error.prepareStackTrace = () => fs.readFileSync("README.md", "utf8");';
  const { judge } = await selecting({
    ...store(),
    "test/stack.test.js": spec("stack", `${mapping}\nCHECK assert.match(new Error().stack, /A/);`),
  });
  expect((await judge(touchName)).ran).toEqual(["name"]);
  expect((await judge({ "README.md": "A shop.\n" })).ran).toEqual(["stack"]);
});
