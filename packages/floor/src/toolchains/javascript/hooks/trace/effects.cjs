// Notes what this thread reads and starts, and the ways in which it may run the project's code out of sight.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const threads = require("node:worker_threads");
const { files, inCheckout } = require("../trace-parts.cjs");
const { isPassedOn, OPTION } = require("./environment.cjs");
const { INSTALLED, pathOf } = require("./scripts.cjs");

const KINDS = {
  read: ["readFile", "open", "createReadStream", "copyFile", "cp", "openAsBlob"],
  list: ["readdir", "opendir"],
  look: ["stat", "lstat", "access", "exists"],
};
const MOST_ACCESSES = 20_000;
// These read files on their own account, whoever's code is below them on the stack.
const LOADERS =
  /^node:(internal\/(modules|source_map|assert|errors|util|test_runner\/snapshot)|assert)|\/node_modules\/(@?jest[/-]|@?vitest\/|vite-node\/|vite\/|(@cspotcode\/)?source-map-support\/|ts-node\/|tsx\/|pirates\/|@babel\/register\/|jiti\/)/;
const RUNS_NO_SCRIPT = /^(git|cat|ls|echo|cp|mv|rm|mkdir|chmod|sleep|true|false|uname|which|ps|tar|esbuild)$/;
const SHELL_SYNTAX = /[;&|<`*\n]|\$\(/;
const OTHER_ENGINE = /(^|[\s/])(bunx?|deno|chrom\w*|headless_shell|firefox|electron|workerd|docker)([\s-]|$)/i;
const CONFINED_NODE = /--(experimental-)?permission\b|--frozen-intrinsics|--build-snapshot/;
const HELPER_THREAD = /\/node_modules\/(esbuild|thread-stream|synckit)\//;
const THIS_MACHINE = /^(https?:\/\/)?(localhost|127\.|\[?::1|0\.0\.0\.0)/;

// A test may spy on these, and must not see the tracer's calls.
const { existsSync, statSync } = fs;
const { resolve } = path;
const cwd = process.cwd.bind(process);
const empty = () => ({ accesses: new Map(), needs: new Set(), starts: new Set(), gaps: new Set(), asksServer: false });
let [seen, isWatching, isPaused, mayServe] = [empty(), false, false, false];

function unwatched(work) {
  const was = isPaused;
  isPaused = true;
  try {
    return work();
  } finally {
    isPaused = was;
  }
}

function quietly(note, ...given) {
  try {
    if (!isPaused) unwatched(() => note(...given));
  } catch {
    seen.gaps.add("something that it did could not be noted");
  }
}

/** A proxy keeps the function's name, length and properties. */
function before(owner, name, note) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply(original, self, given) {
      quietly(note, given, self);
      return Reflect.apply(original, self, given);
    },
  });
}

function stack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 25 });
  try {
    const { stack: frames } = new Error();
    // While V8 writes one error's stack, as when a source map is read for it, it gives another's as text.
    return Array.isArray(frames) ? frames : [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function caller() {
  for (const frame of stack()) {
    const name = frame.getFileName() ?? "";
    if (LOADERS.test(name)) break;
    const file = pathOf(name);
    const by = file && inCheckout(file);
    if (files.has(by)) return { by, at: { file, line: frame.getLineNumber(), column: frame.getColumnNumber() } };
  }
  return {};
}

function noteAccess(kind, target) {
  const given =
    typeof target === "string" ? target : Buffer.isBuffer(target) ? `${target}` : pathOf(target?.href ?? "");
  const name = given && inCheckout(resolve(cwd(), given));
  if (!name || INSTALLED.test(`/${name}/`)) return;
  if (seen.accesses.size >= MOST_ACCESSES) return seen.gaps.add("it read too many files to note them all");
  const access = { kind: kind === "read" && !existsSync(given) ? "look" : kind, path: name, ...caller() };
  // A build may have made the file, and a look alone does not say that it was there.
  if (kind === "look" && access.by && !files.has(name) && existsSync(given) && statSync(given).isFile())
    seen.needs.add(name);
  const key = [access.kind, name, access.by].join("\0");
  if (!seen.accesses.has(key)) seen.accesses.set(key, access);
}

/** A recursive listing, or a glob, depends on all that lies below. */
function noteTree(target) {
  const name = inCheckout(resolve(cwd(), typeof target === "string" ? target : (pathOf(target?.href ?? "") ?? ".")));
  if (name && !INSTALLED.test(`/${name}/`)) seen.needs.add(name);
}

function watchTrees() {
  for (const [owner, ending] of [
    [fs, ""],
    [fs, "Sync"],
    [fs.promises, ""],
  ]) {
    for (const name of KINDS.list)
      before(owner, name + ending, ([dir, options]) => options?.recursive && noteTree(dir));
    before(owner, `glob${ending}`, () => seen.needs.add("."));
  }
}

function watchFiles() {
  watchTrees();
  for (const [kind, names] of Object.entries(KINDS)) {
    for (const name of names) {
      const note = ([target, flags]) => (name === "open" && /^[wa]/.test(flags)) || noteAccess(kind, target);
      before(fs, name, note);
      before(fs, `${name}Sync`, note);
      before(fs.promises, name, note);
    }
  }
}

/** Node cannot load the tracer where it may not read files, so such a process goes without. */
function optionsFor(words, env) {
  if (!CONFINED_NODE.test(words.join(" ")) || !env.NODE_OPTIONS) return undefined;
  return env.NODE_OPTIONS.replace(OPTION, "").trim();
}

function noteStart(words, env) {
  const line = words.join(" ").replace(/^(\/bin\/)?(ba)?sh -c /, "");
  const program = path.basename(line.trim().split(/\s/)[0]).replace(/["']/g, "");
  seen.starts.add(/^[\w.+-]+$/.test(program) ? program : "sh");
  if (SHELL_SYNTAX.test(line) && (words.length === 1 || line !== words.join(" "))) seen.starts.add("sh");
  if (RUNS_NO_SCRIPT.test(program) && !/[;&|]/.test(line)) return;
  mayServe = true;
  if (OTHER_ENGINE.test(line)) seen.gaps.add("it started a program that Pawl cannot trace");
  else if (!isPassedOn(env) || /\bNODE_OPTIONS=|\benv -i/.test(line))
    seen.gaps.add("it started a program with an environment of its own");
}

function watchPrograms() {
  before(childProcess.ChildProcess.prototype, "spawn", ([options]) => {
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2)));
    const words = [options.file, ...options.args.slice(1)];
    const kept = optionsFor(words, env);
    if (kept !== undefined) {
      env.NODE_OPTIONS = kept;
      options.envPairs = Object.entries(env).map((pair) => pair.join("="));
    }
    noteStart(words, env);
  });
  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    before(childProcess, name, (given) => {
      const words = [given[0], ...(Array.isArray(given[1]) ? given[1] : [])];
      const at = Array.isArray(given[1]) || (given[1] == null && given.length > 2) ? 2 : 1;
      const env = given[at]?.env ?? process.env;
      const kept = optionsFor(words, env);
      if (kept !== undefined) given[at] = { ...given[at], env: { ...env, NODE_OPTIONS: kept } };
      noteStart(words, given[at]?.env ?? env);
    });
  }
  threads.Worker = new Proxy(threads.Worker, {
    construct(original, given, target) {
      quietly(() => HELPER_THREAD.test(`${given[0]}`) || seen.gaps.add("it started a worker thread"));
      return Reflect.construct(original, given, target);
    },
  });
}

function watchServers() {
  const { subscribe } = require("node:diagnostics_channel");
  const noteHost = (host) => (seen.asksServer ||= THIS_MACHINE.test(host));
  before(require("node:net").Server.prototype, "listen", () => (mayServe = true));
  subscribe("http.client.request.start", ({ request }) => quietly(() => noteHost(request.host)));
  subscribe("undici:request:create", ({ request }) => quietly(() => noteHost(request.origin)));
}

exports.unwatched = unwatched;

exports.watch = () => {
  if (isWatching) return;
  isWatching = true;
  watchFiles();
  watchPrograms();
  watchServers();
  require("node:module").syncBuiltinESMExports();
};

/** What was noted since the last call. */
exports.take = () => {
  const { accesses, needs, starts, gaps, asksServer } = seen;
  seen = empty();
  if (asksServer && !mayServe) gaps.add("it called a server that it did not start");
  return { accesses: [...accesses.values()], needs: [...needs], starts: [...starts], gaps: [...gaps] };
};
