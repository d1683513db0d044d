// Node still finds the test files itself. For one that is left out it starts `true`, which is far quicker than Node.
const { ChildProcess } = require("node:child_process");
const path = require("node:path");

module.exports = (pawl) => {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    // With no isolation, the tests themselves may start programs from this process.
    const isTestFile = options.envPairs?.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="));
    const isLeftOut = isTestFile && pawl.leavesOut(path.resolve(options.args.at(-1)));
    return spawn.call(this, isLeftOut ? { ...options, file: "/bin/sh", args: ["sh", "-c", "true"] } : options);
  };
};
