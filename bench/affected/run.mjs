// How fast is `pawl check --affected`, and does it miss a failure? After a build:
//
//   node bench/affected/run.mjs commits ENTRY OUT   Pawl on real commits, each against its parent (commits.mjs)
//   node bench/affected/run.mjs warm ENTRY OUT      only the untimed first step of `runner`
//   node bench/affected/run.mjs runner ENTRY OUT    the plain command, and the runner's own selection on those commits
//   node bench/affected/run.mjs seeds ENTRY OUT     seeded regressions, judged by both (regressions.mjs)
//   node bench/affected/run.mjs report OUT...
//
// OUT is a file of JSON lines. A call skips what OUT already holds, so it can be stopped and made again. Clones, verdicts
// and logs stay in the folder OUT.d. The rows of `runner` do not depend on Pawl: give them an OUT of their own to use them
// with several builds. PAWL_CLI names another CLI for `commits`, and PAWL_CHECKOUT another built checkout for `seeds`.
//
// ENTRY is a JSON file with these keys:
//
//   name, clone   a label, and the path of a repository
//   head          the last commit to judge, or the commit that gets the seeds
//   runner        vitest, jest, pytest, mocha or node
//   setup, test   commands. They get a fresh HOME and no network. `test` must accept the runner's flags at its end.
//   commits       how many commits to judge
//   regressions   how many to find of each kind, as { "code": 20, "data": 10 }
//   env, config   optional: variables for every command, and further keys of pawl.yaml
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { freshHome, machine } from "../applications/machine.mjs";
import { CLI } from "../applications/pawl.mjs";
import { report } from "./report.mjs";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const SCRIPTS = { commits: "commits.mjs", warm: "runner.mjs", runner: "runner.mjs", seeds: "regressions.mjs" };

function measure(mode, entryFile, out) {
  const entry = JSON.parse(fs.readFileSync(entryFile, "utf8"));
  const script = SCRIPTS[mode];
  const dir = path.resolve(`${out}.d`, entry.name, path.parse(script).name);
  const home = path.join(dir, "home");
  if (!fs.existsSync(home)) freshHome(home);
  const checkout = path.resolve(process.env.PAWL_CHECKOUT ?? beside("../.."));
  const job = JSON.stringify({ entry, mode, dir, out: path.resolve(out), cli: CLI, checkout });
  const { offline } = machine({ tools: [], env: entry.env }, { repo: dir, home });
  const { status, stderr } = offline(process.execPath, beside(script), job);
  if (status !== 0) throw new Error(stderr);
}

const [mode, ...rest] = process.argv.slice(2);
if (mode === "report") report(rest);
else if (mode in SCRIPTS && rest.length === 2) measure(mode, ...rest);
else throw new Error("Name a mode, with the arguments that the top of this file lists.");
