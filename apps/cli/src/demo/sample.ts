// The demo's repository: a small shop with four passing tests.

export const INTENT = "Add sales tax, shipping and a receipt";

export const TEST_IMPORTS = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';

export const CART = `export const toCents = (amount) => Math.round(amount * 100) / 100;

export function subtotal(items) {
  return toCents(items.reduce((sum, { price, quantity }) => sum + price * quantity, 0));
}
`;

export const CART_TEST = `${TEST_IMPORTS}import { subtotal, toCents } from "../src/cart.js";

test("an empty cart costs nothing", () => {
  assert.equal(subtotal([]), 0);
});

test("a line costs its price times its quantity", () => {
  assert.equal(subtotal([{ price: 2.5, quantity: 4 }]), 10);
});

test("lines add up", () => {
  assert.equal(subtotal([{ price: 1, quantity: 1 }, { price: 2, quantity: 3 }]), 7);
});

test("an amount rounds to the nearest cent", () => {
  assert.equal(toCents(1.238), 1.24);
});
`;

export const SAMPLE: Record<string, string> = {
  "README.md": "# Corner shop\n\nThe sample repository of `pawl demo`.\n",
  "package.json": `${JSON.stringify({ name: "corner-shop", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "src/cart.js": CART,
  "test/cart.test.js": CART_TEST,
};
