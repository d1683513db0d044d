// A data URL cannot import files.
const pawl = globalThis[Symbol.for("pawl.hooks")];
const describe = (errors) => (errors ?? []).map(pawl.describe).join("\n");

/** The other pools run tests in a browser, or in a context that cannot load the tracer. */
function trace({ config }) {
  if (config.browser?.enabled || !["forks", "threads"].includes(config.pool) || config.poolMatchGlobs?.length) return;
  const file = JSON.stringify(pawl.file("trace/vitest.cjs"));
  const loader = `import { createRequire } from "node:module"; createRequire(${file})(${file})();`;
  config.setupFiles = [`data:text/javascript;base64,${Buffer.from(loader).toString("base64")}`, ...config.setupFiles];
}

function noteNamedFiles({ config }) {
  const { environment, runner, snapshotEnvironment, globalSetup, root } = config;
  const own = /^[./]/.test(environment) ? new URL(environment, `file://${root}/`).pathname : undefined;
  pawl.load("trace/command.cjs").noteNamed([own, runner, snapshotEnvironment, globalSetup]);
}

const isIsolated = ({ isolate, pool, poolOptions }) => isolate !== false && poolOptions?.[pool]?.isolate !== false;

/** Without isolation, a file's trace lacks the modules that an earlier one loaded. No trace has the files of types. */
const isTracedWhole = (config) => isIsolated(config) && !config.typecheck?.enabled;

/** The other pools, and these options, run several files in one process. */
function sharesProcess(config) {
  const { singleFork, singleThread } = config.poolOptions?.[config.pool] ?? {};
  const isOwnPool = config.browser?.enabled || !["forks", "threads"].includes(config.pool);
  return isOwnPool || !isIsolated(config) || singleFork || singleThread || config.poolMatchGlobs?.length;
}

const counts = { found: 0, chosen: 0 };

function narrow(project, { isChosen }) {
  const glob = project.globTestFiles?.bind(project);
  const chosen = (files) => {
    if (!Array.isArray(files)) return files;
    const wanted = files.filter(isChosen);
    counts.found += files.length;
    counts.chosen += wanted.length;
    return wanted;
  };
  project.globTestFiles = async (...given) => {
    const found = await glob(...given);
    if (Array.isArray(found)) return chosen(found);
    return Object.fromEntries(Object.entries(found).map(([kind, files]) => [kind, chosen(files)]));
  };
}

export default class {
  onInit(vitest) {
    this.vitest = vitest;
    this.write = pawl.open("vitest");
    this.blamed = new Set();
    this.unfinished = new Set();
    this.idleProjects = new Set();
    const selection = pawl.selection();
    if (!vitest.projects?.length || [vitest, ...vitest.projects].some(({ config }) => sharesProcess(config)))
      pawl.leaveNote("not-isolated");
    for (const project of vitest.projects ?? []) {
      if (pawl.isTraced) trace(project);
      if (pawl.isTraced) noteNamedFiles(project);
      if (selection) narrow(project, selection);
      else if (pawl.leavesOut && isTracedWhole(project.config) && !vitest.config.shard) this.leaveOut(project);
    }
    if (!selection && !pawl.leavesOut) return;
    vitest.config.passWithNoTests = true;
    // With no file to run, older versions exit without telling their reporters.
    process.on("exit", (code) => code === 0 && counts.found > 0 && counts.chosen === 0 && this.onTestRunEnd([]));
  }

  leaveOut(project) {
    const isChosen = (file) => {
      if (!pawl.leavesOut(file)) return true;
      this.idleProjects.add(project.config.name || "");
      return false;
    };
    narrow(project, { isChosen });
  }

  blame(file, detail) {
    this.blamed.add(file);
    this.write({ type: "error", file, detail });
  }

  visit(task, file, suite) {
    const { state, errors } = task.result ?? {};
    if (!task.tasks) {
      if (task.mode === "run" && !["pass", "fail", "skip"].includes(state)) this.unfinished.add(file);
      const status = state === "fail" ? "failed" : state === "pass" && !task.fails ? "passed" : "skipped";
      return this.write({
        type: "test",
        file,
        line: task.location?.line,
        suite,
        title: task.name,
        status,
        detail: describe(errors),
        expectedToFail: task.fails || undefined,
      });
    }
    if (errors?.length) this.blame(file, describe(errors));
    // Its worker died before the file had loaded.
    if (
      task.filepath &&
      task.tasks.length === 0 &&
      ["run", "queued"].includes(task.mode) &&
      !["pass", "skip"].includes(state)
    )
      this.unfinished.add(file);
    for (const child of task.tasks) this.visit(child, file, task.filepath ? suite : [...suite, task.name]);
  }

  // Vitest 3 calls both of these; earlier and later versions call one.
  onFinished(_files, errors) {
    this.onTestRunEnd([], errors);
  }

  onTestRunEnd(_modules, errors = []) {
    if (this.ended) return;
    this.ended = true;
    const files = this.vitest.state.getFiles();
    // Projects may share a file.
    const hasProjects = new Set([...files.map((file) => file.projectName || ""), ...this.idleProjects]).size > 1;
    for (const file of files)
      this.visit(file, file.filepath, hasProjects && file.projectName ? [file.projectName] : []);
    for (const error of errors) this.blame(error?.VITEST_TEST_PATH, pawl.describe(error));
    // A dead worker's error names no file.
    for (const file of this.unfinished)
      if (errors.length > 0 && !this.blamed.has(file))
        this.blame(file, `Its tests did not run to their end. ${describe(errors)}`);
    this.write({ type: "end" });
  }
}
