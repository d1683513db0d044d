// Judges a change whose test check writes a JUnit report of 100 MB on each side.
// Build first, then: node bench/large-report.mjs [TESTS]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Floor, Workspace } from "../packages/floor/dist/index.js";
import { Repository } from "../packages/git/dist/index.js";

const tests = Number(process.argv[2] ?? 50_000);
const writer = `const fs = require("node:fs");
const out = fs.openSync(process.env.PAWL_REPORT, "w");
const noise = "x".repeat(Math.max(0, 1e8 / ${tests} - 100));
fs.writeSync(out, '<testsuite name="all">');
for (let n = 0; n < ${tests}; n++) {
  const failure = n === 7 && fs.existsSync("broken") ? "<failure/>" : "";
  fs.writeSync(out, '<testcase classname="shop.Class' + (n >> 6) + '" name="case ' + n + '">' + failure + "<system-out>" + noise + "</system-out></testcase>\\n");
}
fs.writeSync(out, "</testsuite>");
`;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
const dir = path.join(scratch, "repo");
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], {
    cwd: dir,
    encoding: "utf8",
  }).trim();
function commit(file, text) {
  fs.writeFileSync(path.join(dir, file), text);
  git("add", "-A");
  git("commit", "-qm", file);
  return git("rev-parse", "HEAD");
}

fs.mkdirSync(dir);
git("init", "-q");
const [base, head] = [commit("write.cjs", writer), commit("broken", "")];
const config = { checks: { test: { run: "node write.cjs", format: "junit" } } };
const workspace = await Workspace.open({ repo: await Repository.open(dir), config, dir: path.join(scratch, "work") });
const verdict = await new Floor({ workspace, config, cacheDir: scratch }).judge({ base, head });
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
await workspace.close();
fs.rmSync(scratch, { recursive: true });
console.log(verdict.findings.map(({ message }) => message).join("\n"));
console.log(
  `${tests} tests: ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, peak ${Math.round(maxRSS / 1024)} MiB`,
);
