// Turns V8's counts for the scripts that ran into the files, functions and lines of the project's source.
const { readFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { files, focus, inCheckout, root } = require("../trace-parts.cjs");

const HOOKS = `${path.dirname(__dirname)}/`;
const INSTALLED = /\/(node_modules|\.yarn)\/|\/\.pnp\.\w+/;
const BUILT = /(^|\/)(dist|build)\//;
const CODE = /\.[cm]?[jt]sx?$/;
// What Vitest and older Jest put before a module's first line. Its source map does not know of it.
const WRAPPER = /^('use strict';async \([^)]*\)=>\{\{|\(\{"Object\.<anonymous>":function\([^)]*\)\{)/;
const VITEST_WRAPPER_START = "'use strict';".length;
const LARGEST_FOR_LINES = 1_000_000;

function pathOf(url) {
  try {
    return url.startsWith("file:") ? fileURLToPath(url) : url.startsWith("/") ? url.replace(/\?.*/s, "") : undefined;
  } catch {
    return undefined;
  }
}

function textOf(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

/** The source map that `text` names, and the absolute paths of its sources. */
function mapOf(text, file) {
  const start = text.lastIndexOf("//# sourceMappingURL=");
  const url = start < 0 ? undefined : /=(\S*)/.exec(text.slice(start))[1];
  if (!url) return undefined;
  const place = url.startsWith("data:") ? file : path.resolve(path.dirname(file), url);
  try {
    const json = place === file ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString() : textOf(place);
    const payload = JSON.parse(json);
    const resolve = (source) => pathOf(source) ?? path.resolve(path.dirname(place), payload.sourceRoot ?? "", source);
    return { payload, paths: payload.sources.map((source) => resolve(source ?? "")) };
  } catch {
    return undefined;
  }
}

/** The code at the top of a module, which runs when it is loaded. */
function isModuleBody({ functionName, ranges: [{ startOffset }] }) {
  return (
    functionName === "Object.<anonymous>" ||
    (functionName === "" && (startOffset === 0 || startOffset === VITEST_WRAPPER_START))
  );
}

const hasRun = (one) => one.ranges[0].count > 0;

/** Finds the place in the project's source of each word in a script. */
class Layout {
  /** `names` holds the project's name for each of the map's sources. With no map, the script is the first of them. */
  constructor(text, names, payload) {
    Object.assign(this, { text, names });
    this.skipped = WRAPPER.exec(text)?.[0].length ?? 0;
    this.starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    this.map = payload && new SourceMap({ ...payload, sourceRoot: "", sources: names.map((_, at) => `${at}`) });
  }

  /** Nothing for text that a compiler added, or that belongs to source which starts before `from`. */
  placeOf(offset, from = 0) {
    let [row, last] = [0, this.starts.length - 1];
    while (row < last) {
      const middle = Math.ceil((row + last) / 2);
      [row, last] = this.starts[middle] <= offset ? [middle, last] : [row, middle - 1];
    }
    const start = row === 0 ? this.skipped : this.starts[row];
    if (offset < start) return undefined;
    if (!this.map) return { file: this.names[0], line: row + 1 };
    const entry = this.map.findEntry(row, offset - start);
    const file =
      entry.generatedLine === row && start + entry.generatedColumn >= from && this.names[entry.originalSource];
    return file ? { file, line: entry.originalLine + 1 } : undefined;
  }

  spanOf({ startOffset, endOffset }) {
    const token = /[\w$]+|\S/g;
    token.lastIndex = startOffset;
    for (let found = token.exec(this.text); found && found.index < endOffset; found = token.exec(this.text)) {
      const first = this.placeOf(found.index, startOffset);
      if (!first) continue;
      const last = this.placeOf(endOffset - 1, startOffset);
      return { ...first, endLine: last?.file === first.file ? Math.max(last.line, first.line) : first.line };
    }
    return undefined;
  }

  /** Calls `note` with each place that has code, and whether that ran. The innermost range has the last word. */
  eachWord(functions, note) {
    const states = new Uint8Array(this.text.length);
    const ranges = functions.flatMap((one) => one.ranges);
    ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
    for (const { startOffset, endOffset, count } of ranges) states.fill(count > 0 ? 2 : 1, startOffset, endOffset);
    for (const { index } of this.text.matchAll(/[\w$]+/g)) {
      const place = states[index] > 0 && this.placeOf(index);
      if (place) note(place, states[index] === 2);
    }
  }
}

/** The source of a file in the focus, which a loader may have compiled in memory. */
function layoutOfSource(name, file, length, sourceOf) {
  const own = textOf(file) ?? "";
  if (own.length === length) return new Layout(own, [name]);
  const text = sourceOf();
  const map = mapOf(text, file);
  if (map) {
    const { sources, sourcesContent } = map.payload;
    const isOwn = (at) => (sourcesContent?.[at] ?? own) === own && (sources.length === 1 || map.paths[at] === file);
    const names = sources.map((_, at) => (isOwn(at) ? name : undefined));
    return names.includes(name) ? new Layout(text, names, map.payload) : undefined;
  }
  // Node puts spaces in place of types.
  const lines = text.replace(WRAPPER, "").split("\n");
  const isAligned = own.split("\n").every((line, at) => at === 0 || line.length === lines[at]?.length);
  return isAligned ? new Layout(text, [name]) : undefined;
}

/** A file that a build made. Its source map tells what of the project it holds. */
function describeBuilt(file, length) {
  const text = textOf(file) ?? "";
  const map = mapOf(text, file);
  if (!map) return undefined;
  const names = map.paths.map((source) => (files.has(inCheckout(source)) ? inCheckout(source) : undefined));
  const isStale = (name, at) => {
    const content = focus.has(name) && map.payload.sourcesContent?.[at];
    return content && content !== textOf(path.join(root, name));
  };
  const hasLayout = text.length === length && names.some((name) => focus.has(name)) && !names.some(isStale);
  const held = names.filter(Boolean);
  const layout = hasLayout ? new Layout(text, names, map.payload) : undefined;
  return held.length > 0 ? { names: held, layout, built: inCheckout(file) } : undefined;
}

/** `names` are the project's files that a script holds. With no `layout`, its places in them are not known. */
function describe(file, length, sourceOf) {
  const name = inCheckout(file);
  if (focus.has(name)) return { names: [name], layout: layoutOfSource(name, file, length, sourceOf) };
  if (files.has(name)) {
    const built = BUILT.test(name) ? describeBuilt(file, length) : undefined;
    return { ...built, names: [name, ...(built?.names ?? [])] };
  }
  if (!CODE.test(file) && path.extname(file)) return { names: name ? [name] : [] };
  return describeBuilt(file, length) ?? { names: [], gap: "it ran generated code that has no source map" };
}

function addCode(layout, functions, codeOf) {
  // V8 makes up functions that set a class's fields, and that span its methods.
  for (const one of functions.filter((other) => !isModuleBody(other) && !other.functionName.startsWith("<"))) {
    const { file, ...span } = layout.spanOf(one.ranges[0]) ?? {};
    codeOf(file)?.functions.push({ ...span, ran: hasRun(one) });
  }
  if (layout.text.length < LARGEST_FOR_LINES || !layout.map)
    layout.eachWord(functions, ({ file, line }, ran) => codeOf(file)?.[ran ? "ran" : "missed"].add(line));
}

exports.pathOf = pathOf;
exports.INSTALLED = INSTALLED;

exports.Scripts = class {
  /** `sourceOf` gives the text that V8 ran, by a script's id, path and length. */
  constructor(sourceOf) {
    this.sourceOf = sourceOf;
    this.known = new Map();
    this.layouts = new Map();
    this.declared = new Map();
  }

  about({ scriptId, url, functions: [first] }) {
    const file = pathOf(url);
    if (!file || file.startsWith(HOOKS) || INSTALLED.test(`/${inCheckout(file) ?? file}`)) return undefined;
    if (!this.known.has(scriptId)) {
      const length = first.ranges[0].startOffset === 0 ? first.ranges[0].endOffset : undefined;
      this.known.set(
        scriptId,
        describe(file, length, () => this.sourceOf(scriptId, file, length)),
      );
      this.layouts.set(file, this.known.get(scriptId).layout);
    }
    return this.known.get(scriptId);
  }

  /** The line of source at a frame of a stack. */
  lineOf({ file, line, column }) {
    const layout = this.layouts.get(file);
    return layout?.placeOf(layout.starts[line - 1] + column - 1)?.line;
  }

  partOf(coverage) {
    const [loaded, called, gaps, code, builds] = [new Set(), new Set(), new Set(), new Map(), {}];
    const needs = new Set();
    const codeOf = (name) => {
      if (focus.has(name) && !code.has(name)) code.set(name, { functions: [], ran: new Set(), missed: new Set() });
      return code.get(name);
    };
    for (const script of coverage.filter(({ functions }) => functions.some(hasRun))) {
      const { names = [], layout, gap, built } = this.about(script) ?? {};
      const isCalled = script.functions.some((one) => hasRun(one) && !isModuleBody(one));
      if (gap) gaps.add(gap);
      needs.add(built);
      for (const name of names) {
        loaded.add(name);
        if (isCalled) called.add(name);
        if (codeOf(name) && !layout) codeOf(name).isPartial = true;
        if (codeOf(name) && built) builds[name] = built;
      }
      if (layout) addCode(layout, script.functions, codeOf);
    }
    needs.delete(undefined);
    for (const [name, { functions }] of code) this.declare(name, functions);
    const lists = ([name, one]) => [name, { ...one, ran: [...one.ran], missed: [...one.missed] }];
    return {
      loaded: [...loaded],
      called: [...called],
      code: Object.fromEntries([...code].map(lists)),
      builds,
      needs,
      gaps,
    };
  }

  declare(name, functions) {
    if (!this.declared.has(name)) this.declared.set(name, new Map());
    for (const one of functions) this.declared.get(name).set(`${one.line}-${one.endLine}`, { ...one, ran: false });
  }

  /** A part that says which files and functions there are, and that none of them ran. */
  everLoaded() {
    const code = [...this.declared].map(([name, all]) => [name, { functions: [...all.values()], ran: [], missed: [] }]);
    const loaded = new Set([...this.known.values()].flatMap(({ names }) => names));
    return { loaded: [...loaded], code: Object.fromEntries(code) };
  }
};
