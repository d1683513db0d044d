import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createRedactor } from "@pawl/events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Files, ScratchRepo } from "../../../testing/scratch";
import { parseDiff } from "../src/runs/diff";

function diffOf(before: Files, after: Files, prepare = (_dir: string) => {}) {
  const repo = new ScratchRepo(before);
  prepare(repo.dir);
  const head = repo.commit(after);
  const args = ["-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-M", repo.base, head];
  return parseDiff(execFileSync("git", args, { cwd: repo.dir, encoding: "utf8" }), createRedactor({ env: {} }));
}

test("every line is where its numbers say, whatever the lines look like", () => {
  const line = fc.constantFrom(
    "a",
    "b",
    "x\r",
    "-- a/x",
    "++ b/x",
    "@@ -1 +1 @@",
    "diff --git a/x b/x",
    "\\ No newline",
    "é",
  );
  const lines = fc.array(line, { minLength: 1, maxLength: 30 });
  const pairs = fc.sample(fc.tuple(lines, lines), 60).map(([before, after]) => [
    [...before, "old"],
    [...after, "new"],
  ]);
  const side = (which: number) =>
    Object.fromEntries(pairs.map((pair, index) => [`f${index}`, pair[which]?.join("\n") ?? ""]));
  const files = diffOf(side(0), side(1));
  expect(files).toHaveLength(pairs.length);
  for (const { path, hunks, added, removed } of files) {
    const [before = [], after = []] = pairs[Number(path.slice(1))] ?? [];
    expect(added - removed).toBe(after.length - before.length);
    for (const { old_line, new_line, text } of hunks.flatMap((hunk) => hunk.lines)) {
      if (old_line) expect(before[old_line - 1]).toBe(text);
      if (new_line) expect(after[new_line - 1]).toBe(text);
    }
  }
});

test("odd names, renames, modes, binary and long files", () => {
  const odd = 'x b/"q"\t\n\u0001é.js';
  const files = diffOf(
    { "old name": "same\n", gone: "bye\n", "run.sh": "true\n" },
    {
      "old name": null,
      "new\\name": "same\n",
      gone: null,
      [odd]: "1\n",
      blob: Buffer.from([0, 1]),
      long: "x\n".repeat(3001),
    },
    (dir) => fs.chmodSync(path.join(dir, "run.sh"), 0o755),
  );
  expect(files).toMatchObject([
    { path: "blob", binary: true, hunks: [] },
    { path: "gone", status: "deleted", removed: 1 },
    { path: "long", added: 3001, too_long: true, hunks: [] },
    { path: "new\\name", old_path: "old name", status: "renamed" },
    { path: "run.sh", status: "modified", hunks: [] },
    { path: odd, status: "added", added: 1 },
  ]);
});

test("a secret of several lines is masked, and the lines after it keep their numbers", () => {
  const fence = (word: string) => `-----${word} PRIVATE KEY-----`;
  const [file] = diffOf({}, { key: `first\n${fence("BEGIN")}\nMIIEvQ\n${fence("END")}\nlast\n` });
  expect(file?.hunks[0]?.lines.map(({ text }) => text)).toEqual([
    "first",
    "[redacted]",
    "[redacted]",
    "[redacted]",
    "last",
  ]);
});

test("a blank line keeps its number where git is set to print it bare", () => {
  const bare = (dir: string) => fs.appendFileSync(path.join(dir, ".git/config"), "[diff]\nsuppressBlankEmpty = true\n");
  const [file] = diffOf({ text: "a\n\nold\n\n" }, { text: "a\n\nnew\n\n" }, bare);
  expect(file?.hunks[0]?.lines.map(({ new_line, text }) => [new_line, text])).toEqual([
    [1, "a"],
    [2, ""],
    [null, "old"],
    [3, "new"],
    [4, ""],
  ]);
});

test("a file that is too long to show is only counted, and not searched for secrets", () => {
  const searched: string[] = [];
  const patch = `diff --git a/long b/long\n@@ -1 +1,3001 @@\n-y\n${"+x\n".repeat(3001)}`;
  expect(
    parseDiff(patch, (text) => {
      searched.push(text);
      return text;
    }),
  ).toMatchObject([{ added: 3001, removed: 1 }]);
  expect(searched).toHaveLength(0);
});
