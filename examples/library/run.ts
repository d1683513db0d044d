// A whole run from a program, on a new repository, with a one-line shell command standing in for the agent.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { type RunReport, run } from "@pawl/runtime";

const TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { greet } from "./greet.mjs";

test("greets by name", () => assert.equal(greet("Ada"), "Hello, Ada"));
`;

const CONFIG = `checks:
  test: node --test
review: false
agents:
  default:
    harness: command
    run: |
      echo 'export const greet = (name) => "Hello, " + name;' > greet.mjs
`;

const repo = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-example-"));
fs.writeFileSync(path.join(repo, "greet.mjs"), "export const greet = () => undefined;\n");
fs.writeFileSync(path.join(repo, "greet.test.mjs"), TEST);
fs.writeFileSync(
  path.join(repo, "other.test.mjs"),
  'import { test } from "node:test";\n\ntest("loads", () => import("./greet.mjs"));\n',
);
fs.writeFileSync(path.join(repo, "pawl.yaml"), CONFIG);
for (const args of [
  "init",
  "add --all",
  "-c user.name=Example -c user.email=example@localhost commit --no-gpg-sign -m Start",
]) {
  execFileSync("git", args.split(" "), { cwd: repo, stdio: "ignore" });
}

const report: RunReport = await run({
  repo,
  intent: "Make greet() greet by name",
  plan: false,
  limits: { max_cost_usd: 1 },
  onEvent: ({ seq, type }) => console.error(seq, type),
});

const { base, head } = report.feature_floor?.tests ?? {};
console.log(report.failure ?? `${report.status}: passing tests went from ${base?.passed} to ${head?.passed}`);
fs.rmSync(repo, { recursive: true });
