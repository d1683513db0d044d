// Reads each test's result from a runner's own report. It shares no code with Pawl, so one fault cannot be on both sides.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { entry, job, repo, shell } from "./job.mjs";

const REPORT = path.join(job.dir, "report.json");
const NODE_REPORTER = fileURLToPath(new URL("node-reporter.mjs", import.meta.url));
const TIME_LIMIT_SECS = 90;
const TIMED_OUT = [124, 137];

const reported = () => (fs.existsSync(REPORT) ? fs.readFileSync(REPORT, "utf8") : "");
const test = (file, name, title, status) => ({
  file: path.relative(repo, path.resolve(repo, file)),
  name,
  title,
  status,
});

function jestResults() {
  return JSON.parse(reported() || '{"testResults":[]}').testResults.flatMap(({ name, status, assertionResults }) => {
    const tests = assertionResults.map((one) => test(name, one.fullName, one.title, one.status));
    const isBroken = status === "failed" && !tests.some((one) => one.status === "failed");
    return isBroken ? [...tests, test(name, "", "", "failed")] : tests;
  });
}

function mochaResults() {
  const { passes = [], failures = [] } = JSON.parse(reported() || "{}");
  const withStatus = (status) => (one) => test(one.file ?? "", one.fullTitle, one.title, status);
  return [...passes.map(withStatus("passed")), ...failures.map(withStatus("failed"))];
}

function nodeResults() {
  const lines = reported().split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line)).map(({ file, name, status }) => test(file, name, name, status));
}

function pytestResults(output) {
  const lines = [...output.matchAll(/^(PASSED|FAILED|ERROR) (\S+?\.py)(?:::([^\s[]+(?:\[.*?\](?= - |$))?))?/gm)];
  return lines.map(([, word, file, name = ""]) =>
    test(file, name, name.split("[")[0].split("::").at(-1), word === "PASSED" ? "passed" : "failed"),
  );
}

const RUNNERS = {
  vitest: [`--reporter=json --outputFile='${REPORT}'`, jestResults],
  jest: [`--json --outputFile='${REPORT}'`, jestResults],
  mocha: [`--reporter json --reporter-option output='${REPORT}'`, mochaResults],
  node: [`--test-reporter='${NODE_REPORTER}' --test-reporter-destination='${REPORT}'`, nodeResults],
  // One file that does not load would otherwise stop pytest, and every test would count as broken.
  pytest: ["-rpfE --tb=no --continue-on-collection-errors", pytestResults],
};

/** Runs the test command with further `flags`, and inside the program `wrapper` if there is one. */
export function runTests(log, { flags = "", wrapper = "" } = {}) {
  const [reporting, read] = RUNNERS[entry.runner];
  fs.rmSync(REPORT, { force: true });
  const command = `timeout -k 1 ${TIME_LIMIT_SECS} ${wrapper} ${entry.test} ${reporting} ${flags}`;
  const { status, output, cpu } = shell(command, log);
  const timedOut = TIMED_OUT.includes(status);
  return { status, cpu, timedOut, tests: timedOut ? [] : read(output) };
}
