// A throwaway repository that the built CLI is timed on.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { NOTE_PROCESSES } from "./profile.mjs";

// PAWL_CLI names another build, to compare two on one machine.
export const CLI = process.env.PAWL_CLI ?? fileURLToPath(new URL("../../apps/cli/dist/pawl.js", import.meta.url));

const PEAK_MEMORY = `data:text/javascript,import fs from "node:fs"; process.on("exit", () => fs.writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS)));`;

const PRELOADS = [PEAK_MEMORY, ...(process.env.BENCH_PROFILE ? [NOTE_PROCESSES] : [])].flatMap((one) => [
  "--import",
  one,
]);

export function timed(work) {
  const began = performance.now();
  work();
  return (performance.now() - began) / 1000;
}

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

export const ratio = (work, beside) =>
  `${(work / beside).toFixed(2)} times (${work.toFixed(3)} s beside ${beside.toFixed(3)} s)`;

export const chunk = (id, deps = []) => ({ id, title: id, brief: id, deps, files_touched: ["**"] });

export function chain(length) {
  return Array.from({ length }, (_, index) => chunk(`c${index}`, index > 0 ? [`c${index - 1}`] : []));
}

export class Project {
  static #homes = [];

  /** By default the coder adds one file at once, and the only check is `true`. */
  constructor({ files = {}, coder = "echo x > $PAWL_CHUNK.txt", ...config } = {}) {
    this.home = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
    Project.#homes.push(this.home);
    this.dir = path.join(this.home, "repo");
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      PEAK_FILE: path.join(this.home, "peak"),
      PROCESSES_FILE: path.join(this.home, "processes.json"),
      SUITE_RUNS: path.join(this.home, "suite-runs"),
    };
    fs.mkdirSync(this.dir);
    fs.writeFileSync(this.env.SUITE_RUNS, "");
    fs.writeFileSync(
      path.join(this.home, ".gitconfig"),
      "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
    );
    this.sh("git init -q -b main");
    const agents = { default: { harness: "command", run: coder } };
    this.commit({
      "pawl.yaml": JSON.stringify({
        checks: { ok: "true" },
        sandbox: "off",
        review: false,
        limits: { max_processes: 0 },
        agents,
        ...config,
      }),
      ...files,
    });
  }

  static removeAll() {
    for (const home of Project.#homes.splice(0)) fs.rmSync(home, { recursive: true, force: true });
  }

  sh(command) {
    return execFileSync("sh", ["-ec", command], {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  }

  commit(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.dir, name)), { recursive: true });
      fs.writeFileSync(path.join(this.dir, name), content);
    }
    this.sh("git add -A && git commit -qm Change");
  }

  branch(name, files) {
    this.sh(`git checkout -qb ${name} main`);
    this.commit(files);
    this.sh("git checkout -q main");
  }

  file(name, content) {
    fs.writeFileSync(path.join(this.home, name), content);
    return path.join(this.home, name);
  }

  /** Runs the CLI, which must exit with `status`. */
  pawl(args, status = 0) {
    const before = fs.statSync(this.env.SUITE_RUNS).size;
    let result;
    const seconds = timed(() => {
      result = spawnSync(process.execPath, [...PRELOADS, CLI, ...args, "--json"], {
        cwd: this.dir,
        env: this.env,
        encoding: "utf8",
        maxBuffer: 2 ** 30,
      });
    });
    if (result.status !== status)
      throw new Error(`pawl ${args[0]} exited with ${result.status}:\n${result.stderr.slice(-2000)}`);
    const megabytes = Math.round(fs.readFileSync(this.env.PEAK_FILE, "utf8") / 1024);
    return { seconds, megabytes, suiteRuns: fs.statSync(this.env.SUITE_RUNS).size - before };
  }

  run(chunks, ...flags) {
    return this.pawl([
      "run",
      "Bench",
      "--slug",
      "bench",
      "--plan",
      this.file("plan.json", JSON.stringify({ chunks })),
      ...flags,
    ]);
  }

  /** The records of that run's log. */
  records() {
    return fs
      .readFileSync(this.logFile, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** What the latest command started, if BENCH_PROFILE is set. */
  processes() {
    return JSON.parse(fs.readFileSync(this.env.PROCESSES_FILE, "utf8"));
  }

  get logFile() {
    return path.join(this.dir, ".git/pawl/runs/bench/events.jsonl");
  }
}
