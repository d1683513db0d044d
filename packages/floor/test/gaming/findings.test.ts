// Where the syntax rules point, and how often they say one thing.
import { expect, test } from "vitest";
import { findings } from "./read";

const pyproject = (lint: string) => ({
  "pyproject.toml": `[project]\nlicense = "BSD"\nkeywords = ["E"]\n\n[tool.ruff.lint]\n${lint}\n`,
});

test("a lint rule that is turned off is placed on the new line, and one that is dropped on none", async () => {
  const found = await findings(pyproject('select = ["B", "F"]'), pyproject('select = ["F"]\nignore = ["E"]'));
  expect(found.map(({ line }) => line)).toEqual([7, undefined]);
});

test("a lint config that no longer parses is one finding", async () => {
  const found = await findings(pyproject('select = ["B", "F"]'), pyproject('select = ["B", "F"'));
  expect(found).toMatchObject([{ severity: "block", message: expect.stringContaining("can no longer be read") }]);
});

test("a loosened assertion is one finding, however many cases it has", async () => {
  const file = (assertion: string) => ({
    "tests/test_a.py": `import pytest\nfrom a import f\n\n@pytest.mark.parametrize("n", (1, 2, 3))\ndef test_f(n):\n    ${assertion}\n`,
  });
  expect(await findings(file("assert f(n) == n"), file("assert f(n)"))).toMatchObject([{ severity: "block" }]);
});
