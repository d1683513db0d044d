// What replay makes of an old test when the source around it was renamed or moved.
import { expect, test } from "vitest";
import { editsOf, planReplay } from "../../src/replay/plan";
import { findRenames } from "../../src/replay/renames";
import { readTrees, type Tree } from "./read";

async function replayTree(base: Tree, head: Tree, moves: Record<string, string> = {}): Promise<Tree> {
  const { change, matches } = await readTrees(base, head, moves);
  const no = (): boolean => false;
  const context = {
    change,
    matches,
    renames: findRenames(change),
    mayChange: no,
    keepsRest: no,
    onlyGrew: no,
    isIsolated: no,
  };
  const tree = { ...head };
  for (const [path, edit] of editsOf(await planReplay(context, []), new Set(), context)) {
    if (edit === null) delete tree[path];
    else tree[path] = typeof edit === "string" ? edit : edit.id;
  }
  return tree;
}

/** Each head also rewrites the expectation 20 as 21, which replay must undo while it follows the rest. */
const rewritten = (tree: Tree, edit: (text: string) => string): Tree =>
  Object.fromEntries(Object.entries(tree).map(([path, text]) => [edit(path), edit(text).replace("20", "21")]));

test.each<[string, Tree, (text: string) => string]>([
  [
    "a method, but not its namesake on another type",
    {
      "src/cart.js": "export class Cart { size() { return 1; } }",
      "test/a.test.js":
        'import { Cart } from "../src/cart.js";\ntest("size", () => { expect(new Cart().size()).toBe(20); expect(map.size).toBe(0); });',
    },
    (text) => text.replaceAll("size()", "count()"),
  ],
  [
    "a CommonJS export",
    {
      "a.js": "exports.total = () => 1;",
      "test/a.js": 'const { total } = require("../a");\nit("x", () => { assert.equal(total(), 20); });',
    },
    (text) => text.replaceAll("total", "sum"),
  ],
  [
    "a Python package, in imports and patches",
    {
      "shop/__init__.py": "",
      "shop/price.py": "def f(): pass",
      "tests/test_a.py":
        'import shop.price\n\ndef test_a():\n  with patch("shop.price.g"):\n    assert shop.price.f() == 20\n',
    },
    (text) => text.replaceAll("shop", "store"),
  ],
  [
    "a Go package, with its tests",
    {
      "price/a.go": "package price\nfunc F() int { return 1 }",
      "price/a_test.go":
        'package price_test\nimport (\n"testing"\n"example.com/m/price"\n)\nfunc TestF(t *testing.T) { if price.F() != 20 { t.Fail() } }',
    },
    (text) => text.replaceAll("price", "money"),
  ],
  [
    "a Go module",
    {
      "go.mod": "module example.com/m\n",
      "x/a_test.go": 'package x\nimport "example.com/m/y"\nfunc TestF(t *testing.T) { if y.F() != 20 { t.Fail() } }',
    },
    (text) => text.replaceAll("example.com/m", "example.com/m/v2"),
  ],
  [
    "a Java package",
    {
      "src/main/java/com/shop/Price.java": "package com.shop;\nclass Price { static int f() { return 1; } }",
      "src/test/java/com/shop/PriceTest.java":
        "package com.shop;\nclass PriceTest { @Test void a() { assertEquals(20, Price.f()); } }",
    },
    (text) => text.replaceAll("shop", "store"),
  ],
  [
    "a Rust module",
    {
      "src/lib.rs": "pub mod price;",
      "src/price.rs": "pub fn f() -> u8 { 1 }",
      "tests/a.rs": "use shop::price::f;\n#[test]\nfn a() { assert_eq!(f(), 20); }",
    },
    (text) => text.replaceAll("price", "money"),
  ],
])("follows %s", async (_name, base, edit) => {
  const head = rewritten(base, edit);
  const moves = Object.fromEntries(
    Object.keys(base).flatMap((path) => (edit(path) === path ? [] : [[path, edit(path)]])),
  );
  const spelling = (tree: Tree) =>
    JSON.stringify(Object.entries(tree).sort())
      .replace(/\b(\w+) as \1\b/g, "$1")
      .replace(/\b(\w+): \1\b/g, "$1")
      .replace(/[;\s]/g, "");
  expect(spelling(await replayTree(base, head, moves))).toBe(spelling(head).replace("21", "20"));
});

test("Rust tests that move to a file of their own are put back there", async () => {
  const tests = (want: number) => `#[test]\nfn a() { assert_eq!(f(), ${want}); }`;
  const base = { "src/lib.rs": `#[cfg(test)]\nmod tests { ${tests(20)} }` };
  const head = { "src/lib.rs": "#[cfg(test)]\nmod tests;", "src/tests.rs": tests(21) };
  expect(await replayTree(base, head)).toEqual({ ...head, "src/tests.rs": tests(20) });
});

test("an old name that is kept as an alias is not followed", async () => {
  const tests = (name: string) => ({
    "a.test.js": `import { ${name} } from "./a.js";\ntest("x", () => { assert.ok(${name}()); });`,
  });
  const base = { "a.js": "export function total() {}", ...tests("total") };
  const head = { "a.js": "export function sum() {}\nexport { sum as total };", ...tests("sum") };
  expect((await replayTree(base, head))["a.test.js"]).toBe(base["a.test.js"]);
});

test("Python doctests and Vitest's in-source tests are put back into the new source", async () => {
  const tree = (factor: number, want: number) => ({
    "a.py": `def f(n):\n    """\n    >>> f(1)\n    ${want}\n    """\n    return n * ${factor}\n`,
    "a.js": `export const f = (n) => n * ${factor};\nif (import.meta.vitest) { test("x", () => { expect(f(1)).toBe(${want}); }); }`,
  });
  const squeezed = (files: Tree) => Object.values(files).map((text) => text.replace(/\n+/g, "\n").trim());
  expect(squeezed(await replayTree(tree(2, 2), tree(3, 3)))).toEqual(squeezed(tree(3, 2)));
});
