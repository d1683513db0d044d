// After a build: node bench/speed/run.mjs [NAME]...
// With BENCH_PROFILE=1, the benchmarks of graphs and of real runs also print where the time went.
import overhead from "./overhead.mjs";
import { Project } from "./project.mjs";
import realCheck from "./real-check.mjs";
import realRun from "./real-run.mjs";
import scale from "./scale.mjs";
import suiteRuns from "./suite-runs.mjs";

const benchmarks = { ...overhead, ...realCheck, ...realRun, ...suiteRuns, ...scale };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);

for (const name of names) {
  if (!Object.hasOwn(benchmarks, name))
    throw new Error(`No benchmark ${name}. There are: ${Object.keys(benchmarks).join(", ")}`);
  try {
    console.log(`${name}: ${await benchmarks[name]()}`);
  } finally {
    Project.removeAll();
  }
}
