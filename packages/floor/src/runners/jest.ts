import { NODE_EXTENSIONS } from "../hooks/node";
import type { Tool } from "../hooks/tool";
import { readEvents } from "../reports/events";

// Its usual cache is one folder for all of the user's processes, so a check would get what an agent or another tree left.
const HOOK = `
pawl.disarm();
const ownReporters = process.argv.some((flag) => flag.startsWith("--reporters"));
const bail = process.argv.findIndex((flag) => flag === "--bail" || flag === "-b");
if (bail > 0 && /^\\d+$/.test(process.argv[bail + 1])) process.argv.splice(bail, 2);
const ownCache = process.argv.some((flag) => /^--cache-?directory/i.test(flag));
const cache = "--cacheDirectory=" + require("node:fs").readFileSync(pawl.file("cache-dir"), "utf8") + "/jest";
pawl.editArguments({
  drop: /^(--watch|--watchAll|--bail|-b)$/,
  add: ["--watchAll=false", "--bail=0", ...(ownCache ? [] : [cache]), ...(ownReporters ? [] : ["--reporters=default"]), "--reporters=" + pawl.file("jest.cjs")],
});
`;

const REPORTER = `
const pawl = require("./pawl.cjs");
const STATUS = { passed: "passed", failed: "failed" };

module.exports = class {
  onRunStart() {
    this.write = pawl.open("jest");
  }

  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles: suite, title, status, failing, failureMessages } of testResults) {
      const detail = pawl.describe({ stack: failureMessages.join("\\n") });
      // A test marked "failing" passes by failing.
      this.write({ type: "test", file, suite, title, status: failing && status === "passed" ? "skipped" : (STATUS[status] ?? "skipped"), detail });
    }
    if (testExecError) this.write({ type: "error", file, detail: failureMessage || pawl.describe(testExecError) });
  }

  onRunComplete(_contexts, { runExecError }) {
    this.write ??= pawl.open("jest");
    if (runExecError) this.write({ type: "error", detail: pawl.describe(runExecError) });
    this.write({ type: "end" });
  }
};
`;

export const jest: Tool = {
  name: "jest",
  extensions: NODE_EXTENSIONS,
  node: { script: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.[cm]?js$/, hook: HOOK },
  files: { "jest.cjs": REPORTER },
  read: readEvents,
};
