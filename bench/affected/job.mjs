// What the scripts share that run inside the namespaces of run.mjs: a clone, timed commands, and the rows of results.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { freshClone, git } from "../applications/clone.mjs";
import { write } from "../applications/machine.mjs";
import { readRows } from "./report.mjs";

export const job = JSON.parse(process.argv[2]);
export const { entry } = job;
export const repo = path.join(job.dir, "repo");

/** Only the tests are set beside the test command, so the checks that Pawl would detect are off. */
export const config = {
  setup: entry.setup ?? false,
  checks: { test: entry.test, lint: false, types: false, build: false },
  ...entry.config,
};

if (!fs.existsSync(repo)) freshClone(entry.clone, repo);

const KEPT = ["node_modules", ".venv", "__pycache__", ".pytest_cache", ".testmondata*"];

/** Also removes what a suite has left behind, but for installs, caches and ignored files. */
export function checkOut(commit) {
  git(repo, "checkout", "--quiet", "--force", "--detach", commit);
  git(repo, "clean", "--quiet", "-fd", ...KEPT.map((name) => `--exclude=${name}`));
}

/** The parent of the oldest commit to judge, then those commits. */
export function commitChain() {
  const newest = git(repo, "rev-list", "--first-parent", `--max-count=${entry.commits + 1}`, entry.head);
  return newest.split("\n").reverse();
}

export const rowsOf = (mode) => readRows(job.out).filter((row) => row.name === entry.name && row.mode === mode);

export function note(mode, result) {
  fs.appendFileSync(job.out, `${JSON.stringify({ name: entry.name, mode, ...result })}\n`);
}

export function keep(name, text) {
  const file = path.join(job.dir, name);
  write(file, text);
  return file;
}

const TICKS_A_SECOND = 100;

/** Of the whole PID namespace, since the time of a sandbox's orphans goes to its first process. */
function cpuSeconds() {
  let ticks = 0;
  for (const id of fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const fields = fs.readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1).split(" ");
      for (const field of fields.slice(11, 15)) ticks += Number(field);
    } catch (error) {
      if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
    }
  }
  return ticks / TICKS_A_SECOND;
}

/** Gives a function that tells the wall and CPU seconds since this call. */
export function stopwatch() {
  const [cpu, wall] = [cpuSeconds(), performance.now()];
  const rounded = (seconds) => Number(seconds.toFixed(2));
  return () => ({ wall: rounded((performance.now() - wall) / 1000), cpu: rounded(cpuSeconds() - cpu) });
}

/** Runs a command in the clone as Pawl would, with CI set, and keeps what it prints. */
export function shell(command, log) {
  const cost = stopwatch();
  const { status, stdout, error } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], {
    cwd: repo,
    env: { ...process.env, CI: "true" },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: 2 ** 28,
  });
  const spent = cost();
  if (error) throw error;
  keep(log, stdout);
  return { status, output: stdout, ...spent };
}

export function install(commit) {
  checkOut(commit);
  git(repo, "clean", "--quiet", "-ffdx");
  const { status, output } = shell(entry.setup ?? ":", "setup.log");
  if (status !== 0) throw new Error(`The setup failed: ${output}`);
}
