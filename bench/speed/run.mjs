// After a build: node bench/speed/run.mjs [NAME]...
import overhead from "./overhead.mjs";
import { Project } from "./project.mjs";
import realCheck from "./real-check.mjs";
import scale from "./scale.mjs";
import suiteRuns from "./suite-runs.mjs";

const benchmarks = { ...overhead, ...realCheck, ...suiteRuns, ...scale };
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
