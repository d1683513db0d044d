// Traces this thread with V8's coverage. Whatever goes wrong here becomes a gap, and never reaches a test.
const vm = require("node:vm");
const parts = require("../trace-parts.cjs");
const compiled = require("./compiled.cjs");
const effects = require("./effects.cjs");
const { passOn } = require("./environment.cjs");
const { Scripts } = require("./scripts.cjs");

const MARKER = "pawl:marker";

class Tracer {
  /**
   * Taking precise coverage resets V8's counters. Where the project takes its own (`isShared`), this only reads them,
   * which shows functions and no blocks.
   */
  constructor(tool, { isShared = Boolean(process.env.NODE_V8_COVERAGE) } = {}) {
    Object.assign(this, { tool, isShared });
    this.scripts = new Scripts((scriptId, file, length) => compiled.textOf(file, length) ?? this.sourceOf(scriptId));
    try {
      this.session = new (require("node:inspector").Session)();
      this.session.connect();
      if (!isShared) {
        this.post("Profiler.enable");
        // V8 turns its optimizer off if it is to count calls and no blocks.
        this.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
      }
      this.mark();
      effects.watch();
      compiled.watch();
    } catch {
      this.fault = "this Node gives no coverage";
    }
  }

  /** A session with its own thread answers at once. */
  post(method, parameters) {
    let [failure, answer] = [new Error("no answer")];
    this.session.post(method, parameters, (...given) => ([failure, answer] = given));
    if (failure) throw failure;
    return answer;
  }

  /** A script whose count is lost if anyone else resets the counters. */
  mark() {
    this.marker = `${MARKER}-${process.hrtime.bigint()}`;
    vm.runInThisContext("(() => {})()", { filename: this.marker });
  }

  sourceOf(scriptId) {
    if (!this.isDebugging) {
      this.post("Debugger.enable");
      this.post("Debugger.setSkipAllPauses", { skip: true });
      this.isDebugging = true;
    }
    return this.post("Debugger.getScriptSource", { scriptId }).scriptSource;
  }

  /** What runs from now on is for these test files. */
  begin(testFiles) {
    this.testFiles = testFiles;
    parts.write(this.tool, { testFiles, mark: "begin" });
    passOn(this.tool, testFiles);
  }

  take() {
    const seen = effects.take();
    const { result } = this.post(this.isShared ? "Profiler.getBestEffortCoverage" : "Profiler.takePreciseCoverage");
    const isWhole = result.some(({ url, functions }) => url === this.marker && functions[0]?.ranges[0].count > 0);
    this.mark();
    const { gaps, needs, ...part } = this.scripts.partOf(result);
    return {
      ...part,
      needs: [...needs, ...seen.needs],
      starts: seen.starts,
      accesses: seen.accesses.map(({ at, ...access }) => ({ ...access, line: at && this.scripts.lineOf(at) })),
      gaps: [...gaps, ...seen.gaps, ...(isWhole ? [] : ["something else took V8's coverage meanwhile"])],
    };
  }

  /** Writes what has run since `begin`. */
  end() {
    const { tool, testFiles, fault } = this;
    if (!testFiles) return;
    this.testFiles = undefined;
    effects.unwatched(() => {
      let part;
      try {
        part = fault ? { gaps: [fault] } : this.take();
      } catch {
        part = { gaps: ["its coverage could not be read"] };
      }
      try {
        parts.write(tool, { ...part, testFiles, mark: "end" });
      } catch {
        // The missing end is the gap.
      }
    });
  }

  /** For files that share their modules: each may use what another loaded first. */
  shareLoaded() {
    parts.write(this.tool, { testFiles: [], ...this.scripts.everLoaded() });
  }

  /** Ending a session drops V8's counters, so a shared one stays. */
  close() {
    if (this.isShared || this.fault) return;
    // V8 would reuse the scripts that it has compiled, and count no blocks in them. Its debugger makes it forget them.
    if (parts.focus.size > 0 && !this.isDebugging) this.post("Debugger.enable");
    this.session.disconnect();
  }
}

/** After the program's own listeners, whose code counts too. */
function atExit(work) {
  const { emit } = process;
  const last = function (...given) {
    try {
      return Reflect.apply(emit, this, given);
    } finally {
      if (given[0] === "exit") work();
    }
  };
  Object.defineProperty(process, "emit", { value: last, writable: true, configurable: true });
}

exports.Tracer = Tracer;
exports.atExit = atExit;

exports.traceUntilExit = (tool, testFiles) => {
  // That coverage starts later than this would, and would then count otherwise.
  if (process.execArgv.includes("--experimental-test-coverage") && !process.env.NODE_V8_COVERAGE)
    return parts.write(tool, { testFiles, gaps: ["it takes coverage of its own"] });
  const tracer = new Tracer(tool);
  tracer.begin(testFiles);
  atExit(() => tracer.end());
};
