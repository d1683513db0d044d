// Does selection miss a regression? A regression is a seed under which a test of the plain, whole suite stops passing.
//
// Seeds go in the files that strace sees the plain suite open, so Pawl's trace has no say in them. Only regressions are
// judged, by the runner's own selection and by the floor's library. To save time the floor runs with no sandbox, no
// probes and no second run to name flaky tests. A miss counts only if the test fails in a second plain run too.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { git } from "../applications/clone.mjs";
import { checkOut, config, entry, install, job, keep, note, repo, rowsOf, stopwatch } from "./job.mjs";
import { ownSelection, restoreRecords, saveRecords, warmingFlags } from "./own-selection.mjs";
import { runTests } from "./results.mjs";
import { random, seeds } from "./seeds.mjs";

const library = (name) => import(pathToFileURL(path.join(job.checkout, "packages", name, "dist/index.js")));
const [{ Floor, Workspace }, { Repository }] = await Promise.all([library("floor"), library("git")]);

const PYTEST_RAN_NONE = 5;
const MOST_SEEDS_A_REGRESSION = 4;
const base = git(repo, "rev-parse", entry.head);
const idOf = ({ file, name }) => `${file}::${name}`;
const withStatus = (tests, wanted) => tests.filter(({ status }) => status === wanted);

/** The tests that pass with no seed, and the tracked files that the suite opens. */
function survey() {
  install(base);
  const calls = path.join(job.dir, "strace.log");
  const wrapper = `strace --follow-forks --seccomp-bpf --successful-only --decode-fds --trace=open,openat -o '${calls}'`;
  runTests("logs/strace.log", { wrapper });
  const opened = new Set([...fs.readFileSync(calls, "utf8").matchAll(/ = \d+<(.*)>$/gm)].map(([, file]) => file));
  const tracked = git(repo, "ls-files", "-z").split("\0").filter(Boolean);
  checkOut(base);
  const { status, tests } = runTests("logs/base.log", { flags: warmingFlags() });
  const passing = withStatus(tests, "passed");
  if (status !== 0 || passing.length === 0)
    throw new Error(`The suite must pass with no seed: see ${job.dir}/logs/base.log`);
  saveRecords(base);
  return { passing, files: tracked.filter((file) => opened.has(path.join(repo, file))) };
}

const surveyFile = path.join(job.dir, "survey.json");
if (!fs.existsSync(surveyFile)) keep("survey.json", JSON.stringify(survey()));
const { passing, files } = JSON.parse(fs.readFileSync(surveyFile, "utf8"));

/** The tests that passed and now fail, or are `gone` because their file or a hook fails. */
function broken({ tests }) {
  const [passed, failed] = ["passed", "failed"].map((status) => new Set(withStatus(tests, status).map(idOf)));
  const lost = passing.filter((test) => failed.has(idOf(test)) || !passed.has(idOf(test)));
  return lost.map((test) => ({ ...test, gone: !failed.has(idOf(test)) }));
}

/** A test that is gone has no failure of its own, so any failure in its file stands for it. */
function unnamed(tests, failures) {
  const names = (test) => (failure) =>
    failure.file === test.file && (test.gone || (failure.test ?? "").includes(test.title.trim()));
  return tests.filter((test) => !failures.some(names(test)));
}

async function byPawl(floor, head, lost, label) {
  const cost = stopwatch();
  const verdict = await floor.judge({ base, head, affected: true, nameFlaky: false });
  const file = keep(`verdicts/${label}.json`, JSON.stringify(verdict, null, 2));
  const failures = verdict.findings.filter(
    ({ severity, rule }) => severity === "block" && /^(regression|checks)$/.test(rule),
  );
  const { passed, selection } = verdict;
  // With nothing left out, a failure of the whole command, as when no file loads, stands for the tests that are gone.
  const isWholeFailure = selection?.reused === 0 && failures.some((failure) => !failure.file);
  const missed = unnamed(isWholeFailure ? lost.filter(({ gone }) => !gone) : lost, failures);
  // Another rule may block a changed fixture although no test failed, so `noticed` is stricter than `passed`.
  return { ...selection, passed, noticed: failures.length > 0, missed, cpu: cost().cpu, verdict: file };
}

function byRunner(head, lost, label) {
  const flags = ownSelection(base);
  if (!flags) return undefined;
  checkOut(head);
  restoreRecords(base);
  const { status, tests, cpu } = runTests(`logs/${label}.own.log`, { flags });
  const failures = withStatus(tests, "failed").map(({ file, name }) => ({ file, test: name }));
  const noticed = status !== 0 && !(entry.runner === "pytest" && status === PYTEST_RAN_NONE);
  // A runner that stops with an error of its own has turned the change away, so that is no miss.
  const missed = noticed && tests.length === 0 ? [] : unnamed(lost, failures);
  const reused = Math.max(0, passing.length - tests.length);
  return { ran: tests.length, reused, passed: !noticed, noticed, missed, cpu };
}

async function trial(floor, { file, text }, label) {
  checkOut(base);
  fs.writeFileSync(path.join(repo, file), text);
  git(repo, "commit", "--quiet", "--all", "--message", "Seed");
  git(repo, "tag", "--force", `seed-${label}`);
  const head = git(repo, "rev-parse", "HEAD");
  const plain = runTests(`logs/${label}.log`);
  const lost = plain.timedOut || plain.status === 0 ? [] : broken(plain);
  const row = { file, failures: lost.length, cpu: plain.cpu, ...(plain.timedOut && { timedOut: true }) };
  if (lost.length === 0) return row;
  const [pawl, own] = [await byPawl(floor, head, lost, label), byRunner(head, lost, label)];
  // A test that needs no seed to fail is flaky. The runners miss too often for a second run of each.
  if (pawl.missed.length > 0) {
    checkOut(head);
    const again = new Set(broken(runTests(`logs/${label}.again.log`)).map(idOf));
    for (const side of [pawl, own]) if (side) side.missed = side.missed.filter((test) => again.has(idOf(test)));
    row.failures = lost.filter((test) => again.has(idOf(test))).length;
  }
  for (const side of [pawl, own]) if (side) side.missed = side.missed.map(idOf);
  return { ...row, pawl, own };
}

async function seedKind(floor, kind, wanted) {
  const read = (file) => `${git(repo, "show", `${base}:${file}`)}\n`;
  let number = 0;
  for (const seed of seeds(kind, files, read, random(1))) {
    const rows = rowsOf("seed").filter((row) => row.kind === kind);
    const found = rows.filter(({ failures }) => failures > 0).length;
    if (found >= wanted || rows.length >= wanted * MOST_SEEDS_A_REGRESSION) return;
    const label = `${kind}-${++number}`;
    if (number > rows.length) note("seed", { kind, label, ...(await trial(floor, seed, label)) });
  }
}

const floorConfig = { ...config, probe_budget_secs: 0 };
const workspace = await Workspace.open({ repo: await Repository.open(repo), config: floorConfig, sandbox: false });
try {
  const floor = new Floor({ workspace, config: floorConfig, cacheDir: path.join(job.dir, "results") });
  const { problems } = await floor.baseline(base);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  for (const [kind, wanted] of Object.entries(entry.regressions)) await seedKind(floor, kind, wanted);
} finally {
  await workspace.close();
}
