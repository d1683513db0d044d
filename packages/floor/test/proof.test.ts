import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { scratchDir } from "../../../testing/scratch";
import { STORE, STORE_CHECKS } from "../../../testing/store";
import { lacks } from "../../../testing/tools";
import type { Verdict } from "../src";
import { carriesId, hasName } from "../src/rules/proof";
import { javascript } from "../src/toolchains/javascript";
import { blocks, goShop, manifest, NODE_TEST, project, rustShop, shop, swap } from "./project";

const targets = (...ids: string[]) => ({ proofTargets: ids.map((id) => ({ id })) });
const outline = ({ proofs = [] }: Verdict) =>
  proofs.map((proof) => `${proof.id} ${proof.with_change} ${proof.without_change} ${proof.proven}`);

test.each([
  ["VT-TAX-1 gives its value", true],
  ["[VT-TAX-1]: gives", true],
  ["proves VT-TAX-1.", true],
  ["test_vt_tax_1_gives_its_value", true],
  ["TestVT_TAX_1", true],
  ["TestVTTax1GivesItsValue", true],
  ["VT-TAX-10 gives", false],
  ["VT-TAX-1a", false],
  ["VT-TAX-1.2", false],
  ["VT-TAX-1-EU", false],
  ["XVT-TAX-1", false],
  ["test_vt_tax_12", false],
  ["test_vt_tax_1_2", false],
  ["test_vt_tax_1_eu_rounds", false],
])("%j carries VT-TAX-1: %s", (title, expected) => {
  expect(carriesId({ suite: [], title }, "VT-TAX-1", ["VT-TAX-1", "VT-TAX-1-EU"])).toBe(expected);
});

test.each([
  ["rounds up", ["tax"], "rounds up", true],
  ["tax > rounds up", ["tax"], "rounds up", true],
  ["tax rounds up", ["tax"], "rounds up", true],
  ["tests/tax.py::TestTax::test_rounds", ["TestTax"], "test_rounds[2.5-3]", true],
  ["tests/tax.py > rounds up", ["tax"], "rounds up", true],
  ["TestTax/rounds_up", ["TestTax"], "rounds_up", true],
  ["TestTax", ["TestTax"], "rounds_up", true],
  ["tests/tax.py", ["tax"], "rounds up", false],
  ["rounds", ["tax"], "rounds up", false],
  ["stock > rounds up", ["tax"], "rounds up", false],
  [" > ", [], "rounds up", false],
])("%j names the test %j %j: %s", (name, suite, title, expected) => {
  expect(hasName({ file: "tests/tax.py", suite, title }, name)).toBe(expected);
});

describe("on node:test", () => {
  const config = { checks: { test: "node --test" } };
  const header = `${NODE_TEST}import * as price from "../src/price.js";\n`;
  const triple = { "src/price.js": (text: string) => `${text}export const triple = (n) => n * 3;\n` };
  const proves = 'test("VT-1 triples", () => assert.equal(price.triple(2), 6));\n';

  test("a target is proven only by a test that passes with the change and fails without it", async () => {
    const { judge } = await project(shop, config);
    const verdict = await judge(
      {
        ...triple,
        "src/tax.js": "export const tax = 5;",
        "test/tax.test.js": `${NODE_TEST}import { tax } from "../src/tax.js";\ndescribe("VT-2", () => { test("taxes", () => assert.equal(tax, 5)); });`,
        "test/more.test.js": `${header}${proves}
          test("VT-3 doubles", () => assert.equal(price.double(2), 4));
          test("VT-4 hides", { skip: !price.triple }, () => assert.equal(price.double(2), 4));
          test("VT-50 triples", () => assert.equal(price.triple(1), 3));`,
      },
      targets("VT-1", "VT-2", "VT-3", "VT-4", "VT-5"),
    );
    expect(outline(verdict)).toEqual([
      "VT-1 passed failed true",
      "VT-2 passed did_not_load true",
      "VT-3 passed passed false",
      "VT-4 passed skipped false",
      "VT-5 missing unknown false",
    ]);
    expect(verdict.findings.filter(({ rule }) => rule === "proof").map(({ message }) => message)).toEqual(
      ["VT-3", "VT-4", "VT-5"].map((id) => expect.stringContaining(id)),
    );
  });

  test("a fix is judged against the tree without its author's earlier work", async () => {
    const { repo, floor } = await project(shop, config);
    const earlier = repo.commit({ ...triple, "test/more.test.js": header + proves });
    const base = repo.commit({ "other.txt": "" });
    const request = {
      base,
      head: repo.commit({ "src/price.js": (text) => `// Prices.\n${text}` }),
      ...targets("VT-1"),
    };
    expect(outline(await floor.judge(request))).toEqual(["VT-1 passed passed false"]);
    expect(outline(await floor.judge({ ...request, ownWork: [{ base: repo.base, head: earlier }] }))).toEqual([
      "VT-1 passed failed true",
    ]);
  });
});

test.each([
  ["source", "src/tax"],
  ["manifest", "requirements.txt"],
])("a test file with no extension proves a change to the %s", async (_, changed) => {
  const { judge } = await project(STORE, { checks: STORE_CHECKS });
  const verdict = await judge(
    { [changed]: "good\n", "spec/VT-1": `grep -qx good ${changed}\n`, "spec/VT-2": "test -e src/price\n" },
    { proofTargets: ["VT-1", "VT-2"].map((id) => ({ id, file: `spec/${id}` })) },
  );
  expect(outline(verdict)).toEqual(["VT-1 passed failed true", "VT-2 passed passed false"]);
});

test("a file's settings for Jest stay its first comment when its type check is turned off", () => {
  // In two parts, since Vitest would take the words for this file's own setting.
  const docblock = ["/** @jest", "environment jsdom */"].join("-");
  expect(javascript.code?.typeChecks?.turnOff(`${docblock}\nlet a;`)).toBe(`${docblock}// @ts-nocheck\n\nlet a;`);
});

test("a proof that a type check stops runs only the tests that the change reaches", async () => {
  const marks = `${scratchDir()}/marks`;
  const { judge } = await project({
    "package.json": manifest({ test: "tsc && vitest run" }, { type: "module" }),
    ".gitignore": "node_modules\n",
    "tsconfig.json": JSON.stringify({ compilerOptions: { noEmit: true, types: [], lib: ["es5"] }, include: ["src"] }),
    "vitest.config.js": "export default { test: { globals: true } };\n",
    "src/globals.d.ts": "declare const test: any, expect: any;\n",
    "src/price.ts": "export const double = (n: number) => n * 2;\n",
    "other.test.js": `import fs from "node:fs";\ntest("marks", () => { fs.appendFileSync(${JSON.stringify(marks)}, "x"); });\n`,
  });
  const change = {
    "src/price.ts": (text: string) => `${text}export const triple = (n: number) => n * 3;\n`,
    "src/price.test.ts": 'import { triple } from "./price";\ntest("VT-1", () => { expect(triple(2)).toBe(6); });\n',
  };
  expect(outline(await judge(change, { ...targets("VT-1"), affected: true }))).toEqual(["VT-1 passed failed true"]);
  // Only the base ran it.
  expect(fs.readFileSync(marks, "utf8")).toBe("x");
});

test.skipIf(lacks("go version"))(
  "in Go, another file that does not compile without the change proves nothing",
  async () => {
    const { judge } = await project(goShop, { checks: { test: "go test ./..." } });
    const file = (name: string, call: string) =>
      `package shop\nimport "testing"\nfunc ${name}(t *testing.T) { if ${call} != 6 { t.Fatal() } }\n`;
    const verdict = await judge(
      {
        "price.go": (text) => `${text}func Triple(n int) int { return n * 3 }\n`,
        "triple_test.go": file("TestVT_1", "Triple(2)"),
        "idle_test.go": file("TestVT_2", "Double(3)"),
      },
      targets("VT-1", "VT-2"),
    );
    expect(outline(verdict)).toEqual(["VT-1 passed did_not_load true", "VT-2 passed passed false"]);
  },
);

test.skipIf(lacks("cargo --version"))("in Rust, an inline test runs on the old source of its own file", async () => {
  const { judge } = await project(rustShop, { checks: { test: "cargo test --lib" } });
  const added =
    "#[test] fn vt_1_caps() { assert_eq!(double(99), 100); }\n#[test] fn vt_2_idles() { assert_eq!(double(3), 6); }\n#[test]";
  const verdict = await judge(
    {
      "src/price.rs": (text) => swap("#[test]", added)(swap("n * 2", "(n * 2).min(100)")(text)),
      "src/lib.rs": (text) => `${text}pub mod tax;\n`,
      "src/tax.rs": "pub fn tax() -> u32 { 5 }\n#[test] fn vt_3_taxes() { assert_eq!(tax(), 5); }\n",
    },
    targets("VT-1", "VT-2", "VT-3"),
  );
  expect(outline(verdict)).toEqual([
    "VT-1 passed failed true",
    "VT-2 passed passed false",
    "VT-3 passed did_not_load true",
  ]);
  expect(blocks(verdict)).toEqual(["proof src/price.rs::price > tests > vt_2_idles"]);
});
