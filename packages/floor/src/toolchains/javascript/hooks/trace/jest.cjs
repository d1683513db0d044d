// Traces each test file that this process of Jest's runs. Jest makes one runtime for each, and tears it down.
const Module = require("node:module");
const { getHeapStatistics } = require("node:v8");
const { inCheckout, write } = require("../trace-parts.cjs");
const { passOn } = require("./environment.cjs");
const { Tracer } = require("./tracer.cjs");

const MOST_GROWTH = 300 * 2 ** 20;

const tracers = new WeakMap();
const patched = new WeakSet();
let kept;

/**
 * To start counting, V8 collects its garbage and drops its optimized code, so one tracer serves many files. While it
 * counts it keeps their code, so a new one starts when the heap has grown.
 */
function nextTracer() {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  // Only growth counts, since a compiler such as ts-jest may hold much of the heap from the start.
  const hasRoom = kept && used - kept.used < Math.min(MOST_GROWTH, (limit - kept.used) / 8);
  if (hasRoom && !kept.tracer.isDebugging) return kept.tracer;
  kept?.tracer.close();
  const tracer = new Tracer("jest");
  kept = { tracer, used: getHeapStatistics().used_heap_size };
  return tracer;
}

function begin(runtime) {
  const name = inCheckout(runtime._testPath ?? "");
  const { collectCoverage, coverageProvider } = runtime._coverageOptions ?? {};
  tracers.set(runtime, undefined);
  if (!name) return;
  if (collectCoverage && coverageProvider === "v8")
    return write("jest", { testFiles: [], gaps: ["Jest takes V8's coverage itself, with coverageProvider v8"] });
  const tracer = nextTracer();
  tracer.begin([name]);
  // The tests have a copy of `process`.
  const env = runtime._environment?.global?.process?.env;
  if (env) passOn("jest", [name], env);
  tracers.set(runtime, tracer);
}

function patch(prototype) {
  const { requireInternalModule, teardown } = prototype;
  patched.add(prototype);
  prototype.requireInternalModule = function (...given) {
    if (!tracers.has(this)) begin(this);
    return requireInternalModule.apply(this, given);
  };
  prototype.teardown = function (...given) {
    tracers.get(this)?.end();
    // Jest would take what V8 keeps for a leak.
    if (this._config?.detectLeaks) {
      kept?.tracer.close();
      kept = undefined;
    }
    passOn("jest");
    return teardown.apply(this, given);
  };
}

const load = Module._load;
Module._load = function (request, ...rest) {
  const loaded = load.call(this, request, ...rest);
  const prototype = /(^|\/)jest-runtime(\/build\/index\.js)?$/.test(request) && loaded?.default?.prototype;
  if (prototype?.teardown && prototype.requireInternalModule && !patched.has(prototype)) patch(prototype);
  return loaded;
};
