// What a hook inside Node can do. It finds its folder by itself, since task runners drop unknown variables.
const fs = require("node:fs");
const path = require("node:path");
const resultFile = (tool) => path.join(__dirname, "results", [tool, process.pid, process.hrtime.bigint()].join("."));

exports.resultFile = resultFile;
exports.file = (name) => path.join(__dirname, name);
exports.load = (name) => require(exports.file(name));
exports.leaveNote = (name) => fs.writeFileSync(exports.file(name), "");

/** Whether a trace is wanted. Its hooks are there only then. */
exports.isTraced = fs.existsSync(exports.file("trace.json"));

/** A regular expression's source that matches `text`. */
exports.literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The tests that alone are wanted, if not all are. */
exports.selection = () => {
  if (!fs.existsSync(exports.file("only.json"))) return undefined;
  const { root, testFiles, test } = JSON.parse(fs.readFileSync(exports.file("only.json"), "utf8"));
  const paths = testFiles.map((file) => path.join(fs.realpathSync(root), file));
  const [outermost, ...inner] = [...(test?.suite ?? []), test?.title ?? ""].map(exports.literal);
  // Pawl may have put a project's name before the suites.
  const names = inner.length > 0 ? `(${outermost}( > | ))?${inner.join("( > | )")}` : outermost;
  return { paths, test, isChosen: (file) => paths.includes(file), fullName: test && `^ ?${names}$` };
};

function leavingOut() {
  const { root, files } = JSON.parse(fs.readFileSync(exports.file("leave-out.json"), "utf8"));
  const names = new Map([root, fs.realpathSync(root)].flatMap((top) => files.map((one) => [path.join(top, one), one])));
  return (file) => {
    if (names.has(file)) fs.appendFileSync(exports.file("left-out"), `${names.get(file)}\0`);
    return names.has(file);
  };
}

/** Set if some files need no run. It says whether one is among them, and notes that it was left out. */
exports.leavesOut = fs.existsSync(exports.file("leave-out.json")) ? leavingOut() : undefined;

/** Takes the hooks out of the environment, so that a runner which a test starts is not recorded. */
exports.disarm = () => {
  const { env } = process;
  const { searchPaths, options } = JSON.parse(fs.readFileSync(exports.file("variables.json"), "utf8"));
  const keep = (name, value) => {
    if (value) env[name] = value;
    else delete env[name];
  };
  const isOwn = (dir) => dir.startsWith(`${__dirname}/`);
  for (const [name, option] of options) keep(name, (env[name] || "").split(option).join("").trim());
  for (const name of searchPaths)
    keep(
      name,
      (env[name] || "")
        .split(":")
        .filter((dir) => !isOwn(dir))
        .join(":"),
    );
};

/** Returns the function that writes one event. */
exports.open = (tool) => {
  const file = resultFile(tool);
  // Tests may replace these with mocks.
  const { writeSync } = fs;
  const { stringify } = JSON;
  fs.writeFileSync(`${file}.cwd`, process.cwd());
  const descriptor = fs.openSync(`${file}.out`, "a");
  return (event) => void writeSync(descriptor, `${stringify(event)}\n`);
};

exports.describe = (error) => {
  if (!error || typeof error !== "object") return String(error ?? "");
  const message = String(error.message ?? "");
  const stack = String(error.stack ?? "")
    .split("\n")
    .filter((line) => !/^\s+at .*(node:|node_modules)/.test(line))
    .join("\n");
  return (stack.includes(message.trim()) ? stack : `${message}\n${stack}`).slice(0, 4000);
};

/** Removes the flags that match "drop", and those that match "dropWithValue" with their values; adds "add" before any "--". */
exports.editArguments = ({ drop = /^$^/, dropWithValue = /^$^/, add = [] }) => {
  const given = process.argv.splice(2);
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  for (let index = 0; index < end; index++) {
    const [flag, value] = given[index].split("=");
    if (flag && dropWithValue.test(flag)) index += value === undefined ? 1 : 0;
    else if (!flag || !drop.test(flag)) process.argv.push(given[index]);
  }
  process.argv.push(...add, ...given.slice(end));
};

const again = (nodeFlags, stdio) =>
  require("node:child_process").spawnSync(process.execPath, [...nodeFlags, ...process.argv.slice(1)], { stdio })
    .status ?? 1;

/** Starts this process anew with other flags for Node. */
exports.restart = (nodeFlags) => process.exit(again(nodeFlags, "inherit"));

/** Starts this process anew, and keeps what it prints as the tool's results. */
exports.capture = (tool) => {
  const file = resultFile(tool);
  exports.disarm();
  fs.writeFileSync(`${file}.cwd`, process.cwd());
  fs.writeFileSync(`${file}.running`, "");
  const status = again(process.execArgv, ["inherit", fs.openSync(`${file}.out`, "w"), "inherit"]);
  fs.rmSync(`${file}.running`);
  require("node:child_process").spawnSync("cat", [`${file}.out`], { stdio: "inherit" });
  process.exit(status);
};
