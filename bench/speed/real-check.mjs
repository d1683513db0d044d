// `pawl check` beside the commands that it runs, on a real repository.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, Project, ratio, timed } from "./project.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PAIRS = 5;

// Notes how long Pawl lived while no command of the project ran. Unlike the ratio, that does not vary with the suite.
const OWN_TIME = `import channel from "node:diagnostics_channel";
import fs from "node:fs";
let waited = 0;
channel.subscribe("child_process", ({ process: child }) => {
  const began = performance.now();
  // A shell with no arguments is the one that starts git.
  const isGit = () => child.spawnfile === "git" || child.spawnargs.length === 1;
  child.once("exit", () => (waited += isGit() ? 0 : performance.now() - began));
});
process.on("exit", () => fs.writeFileSync(new URL("own-time", import.meta.url), String(performance.now() - waited)));`;

/** A clone of this repository, with the suite of its state machine as the check. */
function ownClone(project) {
  const cwd = path.join(project.home, "clone");
  const setup = "npm run pnpm -- install --frozen-lockfile";
  execFileSync("git", ["clone", "--quiet", ROOT, cwd]);
  execFileSync("sh", ["-c", setup], { cwd, stdio: "ignore" });
  const test = { run: "../../node_modules/.bin/vitest run --config ../../vitest.base.ts", cwd: "packages/core" };
  const config = project.file("pawl.yaml", JSON.stringify({ setup, checks: { test } }));
  return { cwd, file: "packages/core/src/decide/decide.ts", flags: ["--config", config] };
}

export default {
  /** BENCH_CLONE names another clone, with its dependencies installed, and BENCH_FILE a source file to edit in it. */
  check() {
    const { BENCH_CLONE, BENCH_FILE } = process.env;
    if (BENCH_CLONE && !BENCH_FILE) throw new Error("Set BENCH_FILE to a source file of BENCH_CLONE.");
    const project = new Project();
    const { cwd, file, flags = [] } = BENCH_CLONE ? { cwd: BENCH_CLONE, file: BENCH_FILE } : ownClone(project);
    const env = { ...process.env, XDG_STATE_HOME: project.home };
    const run = (program, args, dir = ".") =>
      execFileSync(program, args, { cwd: path.join(cwd, dir), env, stdio: "pipe", maxBuffer: 2 ** 30 });
    const preload = project.file("own-time.mjs", OWN_TIME);
    const ownSeconds = () => fs.readFileSync(path.join(project.home, "own-time"), "utf8") / 1000;
    const pawl = (...args) =>
      run(process.execPath, ["--import", preload, CLI, "check", "--base", "HEAD", ...flags, ...args]);
    const { checks } = JSON.parse(pawl("--dry-run", "--json"));
    const plain = () => checks.map((check) => run("sh", ["-c", check.run], check.cwd));

    const source = path.join(cwd, file);
    const original = fs.readFileSync(source, "utf8");
    const pair = (_, index) => {
      fs.writeFileSync(source, `${original}\n${file.endsWith(".py") ? "#" : "//"} Edit ${index}\n`);
      return [timed(pawl), timed(plain), ownSeconds()];
    };
    try {
      // The first pair fills both sides' caches. The mean of the rest, since a median would hide a cost that recurs.
      const pairs = Array.from({ length: PAIRS + 1 }, pair).slice(1);
      const mean = (column) => pairs.reduce((sum, times) => sum + times[column], 0) / PAIRS;
      return `${ratio(mean(0), mean(1))}, ${mean(2).toFixed(2)} s of it Pawl's own`;
    } finally {
      fs.writeFileSync(source, original);
    }
  },
};
