const fs = require("node:fs");
const pawl = require("./pawl.cjs");
const STATUS = { passed: "passed", failed: "failed" };
// These read a file, its imports and their settings. Options can name code of the project's, which may read more.
const KNOWN_TRANSFORMER =
  /\/node_modules\/(babel-jest|ts-jest|@swc\/jest|next\/dist\/build\/swc|react-scripts\/config\/jest)\//;
const NAMES_CODE = /"(astTransformers|compiler|plugins)":(?!\[\]|null)/;
const STOCK = /\/jest-(runner|environment-(node|jsdom))\//;

/** Pawl then keeps nothing of Jest's cache for another tree. */
function noteUnknownTransformer({ transform = [], globals }) {
  if (
    transform.every(([, file]) => KNOWN_TRANSFORMER.test(file)) &&
    !NAMES_CODE.test(JSON.stringify([transform, globals]))
  )
    return;
  const folder = `${fs.readFileSync(pawl.file("cache-dir"), "utf8")}/jest`;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(`${folder}/unknown-transformer`, "");
}

module.exports = class {
  onRunStart() {
    this.write = pawl.open("jest");
  }

  onTestStart({ context }) {
    const { runner, testEnvironment } = context.config;
    noteUnknownTransformer(context.config);
    if (!STOCK.test(runner) || !STOCK.test(testEnvironment)) pawl.leaveNote("not-isolated");
  }

  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles: suite, title, status, failing, failureMessages } of testResults) {
      const detail = pawl.describe({ stack: failureMessages.join("\n") });
      // A test marked "failing" passes by failing.
      this.write({
        type: "test",
        file,
        suite,
        title,
        status: failing && status === "passed" ? "skipped" : (STATUS[status] ?? "skipped"),
        detail,
        expectedToFail: failing || undefined,
      });
    }
    if (testExecError) this.write({ type: "error", file, detail: failureMessage || pawl.describe(testExecError) });
  }

  onRunComplete(contexts, { runExecError }) {
    for (const { config } of pawl.isTraced ? contexts : []) {
      const { testEnvironment, testRunner, runner, resolver, snapshotResolver, transform = [] } = config;
      const named = [
        testEnvironment,
        testRunner,
        runner,
        resolver,
        snapshotResolver,
        transform.map(([, file]) => file),
      ];
      require(pawl.file("trace/command.cjs")).noteNamed(named);
    }
    this.write ??= pawl.open("jest");
    if (runExecError) this.write({ type: "error", detail: pawl.describe(runExecError) });
    this.write({ type: "end" });
  }
};
