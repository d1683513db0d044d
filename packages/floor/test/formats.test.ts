import fc from "fast-check";
import { expect, test } from "vitest";
import type { Finding, Verdict } from "../src/contract/verdict";
import { formatVerdict } from "../src/formats/formats";

const counts = { passed: 3, failed: 1, skipped: 0 };

function verdictOf(findings: Finding[], not_checked: string[] = []): Verdict {
  const passed = findings.every(({ severity }) => severity === "warn");
  return { passed, base: "a", head: "b", findings, tests: { base: counts, head: counts }, not_checked };
}

const finding: Finding = {
  rule: "gaming",
  severity: "block",
  message: "An assertion was loosened.",
  file: "test/a, b.js",
  line: 7,
  test: "rounds",
  before: "equal(x[0], 1)",
  after: "ok(x)",
  allow: "--allow-test-change 'test/a, b.js::rounds'",
};

const pieces = [
  "\n",
  "\r",
  "```",
  "`",
  "<b>",
  "::error::",
  "%0A",
  "\u001b[2J",
  "\u202e",
  "\ud800",
  "[a](b)",
  "@all",
  " ",
  "x",
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `${parts.join("")}MARK`);

function everywhere(text: string, format: Parameters<typeof formatVerdict>[1]): string {
  const quoted = { message: text, file: text, test: text, before: text, after: text, detail: text, allow: text };
  return formatVerdict(verdictOf([{ ...finding, ...quoted }], [text]), format, { notes: [text] });
}

test.each(["text", "markdown", "github", "sarif"] as const)("%s holds every fact, gap and note", (format) => {
  const output = formatVerdict(verdictOf([finding], ["No Lua rules."]), format, { notes: ["Allowed on main"] });
  for (const fact of [
    "gaming",
    "loosened",
    "rounds",
    "equal(x",
    "ok(x)",
    finding.allow,
    "No Lua rules.",
    "Allowed on main",
  ])
    expect(output).toContain(fact);
});

test("text has no control characters, and no quoted line starts one of its own", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const output = everywhere(text, "text");
      expect(output).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}\u202e]/u);
      const lines = output.split("\n").filter((line) => line && !/^( {2}\||Not checked: |Note: )/.test(line));
      expect(lines.map((line) => line.split(" ")[0])).toEqual(["BLOCK", "The"]);
    }),
  );
});

test("Markdown keeps quoted text inside code", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const outside = everywhere(text, "markdown")
        .replace(/^(`{3,})text\n.*?\n {0,3}\1`* *$/gms, "")
        .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
      expect(outside).not.toMatch(/MARK|[<@[`]/);
    }),
  );
});

test("Markdown fits in a comment, and says what it left out", () => {
  const output = formatVerdict(verdictOf(Array(200).fill({ ...finding, detail: "x".repeat(2000) })), "markdown");
  expect(output.length).toBeLessThan(65_536);
  expect(output).toMatch(/\d+ more findings do not fit/);
});

test("GitHub gets one command for each finding, gap and note", () => {
  expect(formatVerdict(verdictOf([finding]), "github")).toMatch(
    /^::error file=test\/a%2C b\.js,line=7,title=Pawl gaming::An assertion was loosened\.%0ATest: rounds/,
  );
  fc.assert(
    fc.property(hostile, (text) => {
      const lines = everywhere(text, "github").split(/[\r\n]/);
      expect(lines.map((line) => line.split(" ")[0])).toEqual(["::error", "::notice", "::notice", "The"]);
      expect(lines[0]).toMatch(/^::error file=[^:,]+,line=7,title=Pawl gaming::/);
    }),
  );
});

test("more findings than GitHub shows are counted in the first annotation, and all are in the log", () => {
  const errors = (count: number) =>
    formatVerdict(verdictOf(Array(count).fill(finding)), "github").match(/^::error.*/gm);
  expect(errors(10)).toHaveLength(10);
  expect(errors(11)).toHaveLength(12);
  expect(errors(11)?.[0]).toContain("There are 11 errors");
});

test("SARIF has what code scanning requires, and fingerprints that differ but survive a shift", () => {
  const runOf = (...lines: number[]) =>
    JSON.parse(formatVerdict(verdictOf(lines.map((line) => ({ ...finding, line }))), "sarif")).runs[0];
  const prints = (run) => run.results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  const run = runOf(7, 9);
  expect(new Set(prints(run)).size).toBe(2);
  expect(prints(runOf(17, 19))).toEqual(prints(run));
  const { region } = run.results[0].locations[0].physicalLocation;
  expect(region).toEqual({ startLine: 7, startColumn: 1, endLine: 7, endColumn: 1 });
  const text = { text: expect.stringMatching(/\w/) };
  for (const rule of run.tool.driver.rules) expect(rule).toMatchObject({ fullDescription: text, help: text });
});

test("SARIF has a location for each result, and no link in a message", () => {
  const warning: Finding = { rule: "checks", severity: "warn", message: "See [this](there) {0}" };
  const [run] = JSON.parse(formatVerdict(verdictOf([finding, warning]), "sarif")).runs;
  const at = (uri: string, startLine: number) => [
    { physicalLocation: { artifactLocation: { uri }, region: { startLine } } },
  ];
  expect(run.results).toMatchObject([
    { ruleId: "gaming", level: "error", locations: at("test/a%2C%20b.js", 7) },
    { level: "warning", message: { text: String.raw`See \[this\](there) {{0}}` }, locations: at("pawl.yaml", 1) },
  ]);
  expect(run.tool.driver.rules[run.results[0].ruleIndex].id).toBe("gaming");
  fc.assert(fc.property(hostile, (text) => JSON.parse(everywhere(text, "sarif")).runs[0].results.length === 1));
});

test("long output keeps the lines of a failed comparison", () => {
  const noise = Array(30).fill("  same,").join("\n");
  const detail = `${noise}\n+   total: 3\n\t-   total: 4\n${noise}`;
  expect(formatVerdict(verdictOf([{ ...finding, detail }]), "text")).toMatch(/total: 3\n.*total: 4/);
});

test("findings that are shown as one change to an old test count as one", () => {
  const findings = ["a", "b", "c"].map((test) => ({ ...finding, severity: "block", test, test_change: "t-1" }));
  const test_changes = [{ id: "t-1", kind: "removed", file: "a.test.js", needs_ruling: true }];
  expect(formatVerdict({ ...verdictOf(findings), test_changes }, "text")).toContain("The floor blocks: 1 finding.");
});

test("long output keeps the errors in its middle", () => {
  const noise = Array(30).fill("building").join("\n");
  const detail = `${noise}\nError: Cannot find module './dist'\n${noise}`;
  const text = formatVerdict(verdictOf([{ ...finding, detail }]), "text");
  expect(text).toMatch(/… 21 more lines\n.*Cannot find module.*\n.*… 26 more lines/);
});

test("long output of pytest keeps the failed assertion and what differs", () => {
  const noise = Array(20).fill("    insert(row)").join("\n");
  const detail = `${noise}\nE       assert [1] == [2]\nE         - 2\nE         + 1\n${noise}`;
  const text = formatVerdict(verdictOf([{ ...finding, detail }]), "text");
  expect(text).toMatch(/assert \[1\] == \[2\]\n.*- 2\n.*\+ 1/);
});
