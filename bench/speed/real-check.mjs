// `pawl check` beside the test command, on a clone that the user names. The clone's own config or detection is used.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, median, timed } from "./project.mjs";

export default {
  /** BENCH_CLONE is a throwaway clone with its dependencies installed, BENCH_TEST its test command, and BENCH_FILE a source file with `//` comments. */
  check() {
    const { BENCH_CLONE: cwd, BENCH_TEST, BENCH_FILE } = process.env;
    if (!cwd || !BENCH_TEST || !BENCH_FILE) return "skipped: set BENCH_CLONE, BENCH_TEST and BENCH_FILE";
    const file = path.join(cwd, BENCH_FILE);
    const original = fs.readFileSync(file, "utf8");
    const check = () => {
      fs.writeFileSync(file, `${original}// ${Math.random()}\n`);
      return timed(() => execFileSync(process.execPath, [CLI, "check", "--base", "HEAD"], { cwd, stdio: "pipe" }));
    };
    try {
      check();
      const pairs = [1, 2, 3].map(() => [
        check(),
        timed(() => execFileSync("sh", ["-c", BENCH_TEST], { cwd, stdio: "ignore" })),
      ]);
      const [pawl, plain] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return `${(pawl / plain).toFixed(2)} times (${pawl.toFixed(1)} s beside ${plain.toFixed(1)} s)`;
    } finally {
      fs.writeFileSync(file, original);
    }
  },
};
