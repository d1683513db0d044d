function inRunner(pawl) {
  const selection = pawl.selection();
  if (selection) require(pawl.file("node-test-only.cjs"))(pawl, selection);
  pawl.disarm();
  if (pawl.isTraced) require(pawl.file("trace/environment.cjs")).passOn("node-test");
  process.env.NODE_OPTIONS = `${require(pawl.file("node-test-exit.cjs")).option} ${process.env.NODE_OPTIONS ?? ""}`;
  if (pawl.leavesOut) require(pawl.file("node-test-leave-out.cjs"))(pawl);
}

/** For a test file that is run by itself, or a script that runs test files. */
function inScript(pawl, script) {
  const name = pawl.isTraced && require(pawl.file("trace-parts.cjs")).inCheckout(script);
  if (name) require(pawl.file("trace/tracer.cjs")).traceUntilExit("node-test", [name]);
  // A script that calls run() gets the events itself, and no reporter does.
  const test = require("node:test");
  const { run } = test;
  test.run = (...given) => {
    const record = require(pawl.file("node-test.cjs")).recorder();
    if (pawl.isTraced) require(pawl.file("trace/environment.cjs")).passOn("node-test");
    const events = run(...given);
    for (const type of ["test:start", "test:pass", "test:fail", "test:stderr", "test:diagnostic"])
      events.on(type, (data) => record({ type, data }));
    return events;
  };
}

// The reporter cannot go in NODE_OPTIONS: Node wants as many destinations as reporters, and the user may name one of each or not.
module.exports = (pawl, script) => {
  const own = [`--test-reporter=${pawl.file("node-test.cjs")}`, "--test-reporter-destination=stdout"];
  const flags = [...(process.env.NODE_OPTIONS || "").split(" "), ...process.execArgv];
  const count = (name) => flags.filter((flag) => flag.split("=")[0] === name).length;
  const isRunner = process.execArgv.includes("--test");
  const isTestFile = () =>
    script &&
    (!script.includes("/node_modules/") || script.endsWith("/borp/borp.js")) &&
    !process.send &&
    (/(\/tests?\/index|[._-](test|spec))\.\w+$/.test(script) ||
      require("node:fs").readFileSync(script, "utf8").includes("node:test"));

  if (process.execArgv.includes(own[0])) {
    globalThis[Symbol.for("pawl.onlyReporter")] = count("--test-reporter") === 1;
    if (isRunner) inRunner(pawl);
    else {
      process.execArgv.splice(process.execArgv.indexOf(own[0]), own.length);
      inScript(pawl, script);
    }
  } else if (!process.env.NODE_TEST_CONTEXT && (isRunner || isTestFile())) {
    const destination = count("--test-reporter") > count("--test-reporter-destination") ? [own[1]] : [];
    // --test-force-exit waits for one reporter of each destination.
    if (count("--test-reporter") > 0) own[1] = `--test-reporter-destination=${pawl.file("silence")}`;
    pawl.restart([...own, ...process.execArgv.filter((flag) => flag !== "--watch"), ...destination]);
  }
};
