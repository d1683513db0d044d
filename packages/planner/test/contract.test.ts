import fc from "fast-check";
import { expect, test } from "vitest";
import { targetIdsIn } from "../src/contract/contract";
import { listedRequirements } from "../src/contract/requirements";
import { isSmallWork } from "../src/contract/size";
import { isTestFile } from "../src/tools/test-file";

const read = (intent: string) => listedRequirements(intent).map(({ id, text }) => `${id} ${text}`);

test.each([
  "AC-001: Tax is added.\nAC-002: It rounds.",
  "\uFEFF- [ ] **AC-001**: Tax is added.\r\n- [x] **AC-002:** It rounds.\r\n\r\nThanks!",
  "1. `AC-001` — Tax is\n   added.\n2. (AC-002) It rounds.",
  "| id | text |\n|--|--|\n| AC-001 | Tax is added. |\n| AC-002 | It rounds. |",
  "### AC-001\n\nTax is added.\n\n### AC-002 It rounds.\n## Other\nMore.",
  "# Tax\n- context\n\n## Acceptance criteria\n- Tax is\n  added.\n- It rounds.\n\n## Out of scope\n- Refunds.",
  "Add tax.\n\nRequirements:\n1. Tax is added.\n2. It rounds.\n\nNotes:\n- None.",
  "## Requirements\n### Adding\n* Tax is added.\n### Rounding\n* It rounds.\n```\n- AC-009 quoted\n```\n<!--\nAC-010 a template\n-->",
])("requirements are read from %j", (intent) =>
  expect(read(intent)).toEqual(["AC-001 Tax is added.", "AC-002 It rounds."]),
);

test("other ids, nested points and repeats are kept; prose lists nothing", () => {
  expect(read("- FR-1.2: Export\n  - as CSV\n- FR-1.2 and fast")).toEqual(["FR-1.2 Export - as CSV and fast"]);
  expect(read("Fix the bug in AC-001.\n- one\n- two")).toEqual([]);
});

test("any text gives requirements with distinct ids", () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom("- AC-001 a", "  - b", "## Requirements", "```", "AC-002", "", "- c:"),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const ids = listedRequirements(lines.join("\n")).map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
    }),
  );
});

test("target ids are whole words", () => {
  expect(targetIdsIn("VT-TAX-1, (VT-A_B). VT-TAX-1 again; not GOVT-X, VT-lower or VT-...")).toEqual([
    "VT-A_B",
    "VT-TAX-1",
  ]);
});

test("small work has up to 8 requirements on one surface", () => {
  const some = (length: number) => Array.from({ length }, (_, i) => ({ id: `AC-${i}`, text: "" }));
  expect(isSmallWork(some(8), "Edit apps/web/a.ts and test/a.ts", ["apps/web/**"])).toBe(true);
  expect(isSmallWork(some(9), "")).toBe(false);
  expect(isSmallWork(some(2), "Edit apps/web/a.ts", ["packages/api/**"])).toBe(false);
});

test("test files are known in every language", () => {
  const tests = [
    "test.js",
    "a.spec.tsx",
    "src/__tests__/a.js",
    "test_a.py",
    "a/tests.py",
    "a_test.go",
    "src/lib.rs",
    "ATest.java",
    "a_spec.rb",
  ];
  expect(tests.filter((file) => !isTestFile(file))).toEqual([]);
  expect(["src/latest.js", "src/contest/a.js", "test/", "inspect.py"].filter(isTestFile)).toEqual([]);
});
