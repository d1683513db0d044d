// What the results of each test file depend on, and what those of all do.

import path from "node:path";
import { isSettings } from "../code/file-kinds";
import type { Access, TraceUnit } from "../contract/trace";
import type { Observation } from "../reports/observation";
import type { TreeChange } from "./tree-change";

export interface Footprint {
  /** The code that it ran. */
  code: Set<string>;
  /** Other files that it used. A folder stands for all that lies below it. */
  read: Set<string>;
  listed: Set<string>;
  lookedFor: Set<string>;
  /** Whether what its code only names in an import may bear on it too, and what that file names in turn. */
  followsImports: boolean;
  /** Why it may depend on more, as a clause. */
  doubt?: string;
}

export interface Footprints {
  /** A test file that two runners run has two. */
  tests: (Footprint & { testFiles: string[] })[];
  common: Footprint;
  /** The modules of processes that test files share. A computed import there may get any of them. */
  sharedModules: Set<string>;
  /** Those of them that a library loaded by name. */
  loadedByName: Set<string>;
}

const READS_NO_FILE = /^(echo|true|false|uname|sleep|which|ps|ldconfig|mkdir)$/;

function emptyFootprint(followsImports: boolean): Footprint {
  return { code: new Set(), read: new Set(), listed: new Set(), lookedFor: new Set(), followsImports };
}

function addAccesses(footprint: Footprint, accesses: readonly Access[]): void {
  const sets = { read: footprint.read, list: footprint.listed, look: footprint.lookedFor };
  for (const access of accesses) sets[access.kind].add(access.path);
}

function addFiles(footprint: Footprint, files: Iterable<string>, { toolchains }: TreeChange): void {
  for (const file of files) (toolchains.isCode(file) ? footprint.code : footprint.read).add(file);
}

function doubtOfUnit({ tool, gaps, starts }: TraceUnit, { toolchains }: TreeChange): string | undefined {
  const interpreter = toolchains.tool(tool)?.leavesOut?.interpreter;
  const other = starts.find((program) => !interpreter?.test(program) && !READS_NO_FILE.test(program));
  return gaps[0] ?? (other && `it started ${other}, which is not traced`);
}

/** Nothing tells from which tracked files an untracked one was made. */
function doubtOfUntracked({ code, read, listed }: Footprint, change: TreeChange): string | undefined {
  const isKnown = (file: string): boolean => change.files.has(file) || change.folders.has(file);
  const made = [...code, ...read, ...listed].find((file) => !isKnown(file) && !change.isInstalled(file));
  return made && `it uses ${made}, which is built or is a link`;
}

function doubtOfBundler(code: Iterable<string>, { imports, toolchains }: TreeChange): string | undefined {
  const user = [...code].find((file) => !isSettings(file, toolchains) && imports.has("readsUnseen", file));
  return user && `${user} uses a bundler, whose reads are not traced`;
}

function footprintOf(unit: TraceUnit, change: TreeChange): Footprints["tests"][number] {
  const { sharesModules, tracesEveryImport } = change.toolchains.tool(unit.tool)?.leavesOut ?? {};
  const footprint = emptyFootprint(!tracesEveryImport);
  addFiles(footprint, [...unit.testFiles, ...unit.loaded, ...(unit.needs ?? [])], change);
  addAccesses(footprint, unit.accesses);
  const isUnread = sharesModules && !unit.testFiles.every((file) => change.imports.isRead(file));
  const doubt =
    doubtOfUnit(unit, change) ?? doubtOfUntracked(footprint, change) ?? doubtOfBundler(footprint.code, change);
  return { ...footprint, testFiles: unit.testFiles, doubt: isUnread ? "its imports cannot be read" : doubt };
}

/** Adds what ran before any test, or between tests, in a process that test files share. */
function addShared(common: Footprint, unit: TraceUnit, testFiles: ReadonlySet<string>, change: TreeChange): void {
  const { roleOf, isCode } = change.toolchains;
  const isTest = (file: string): boolean =>
    testFiles.has(file) && roleOf(file) !== "source" && !change.imports.has("setsUpAll", file);
  const testFolders = new Set([...testFiles].map(path.posix.dirname));
  // The runner looks for tests and loads modules on its own account.
  const isRunners = ({ kind, path: file, by }: Access): boolean => {
    if (by || kind === "read") return !by && isCode(file);
    return isCode(file) || change.files.has(file) || testFolders.has(file) || roleOf(`${file}/_`) !== "source";
  };
  addAccesses(
    common,
    unit.accesses.filter((access) => !isRunners(access)),
  );
  // A helper may set up all tests, though only one imports it. A module that none imports was loaded by its name.
  const imported = change.imports.withImports(testFiles);
  const forAll = unit.loaded.filter(
    (file) => change.files.has(file) && (roleOf(file) !== "source" || !imported.has(file)),
  );
  addFiles(
    common,
    [...forAll, ...unit.called, ...(unit.needs ?? [])].filter((file) => !isTest(file)),
    change,
  );
  common.doubt ??= doubtOfUnit(unit, change);
}

/** What one test file read or started, a cache in the same process may hand to the next. */
function addCached(common: Footprint, unit: TraceUnit, change: TreeChange): void {
  const { tool, accesses, needs = [], starts, loaded, testFiles } = unit;
  const isTracked = (file: string): boolean => change.files.has(file) || change.folders.has(file);
  const data = accesses.filter(({ kind, path: file }) => kind === "look" || isTracked(file));
  addAccesses(
    common,
    data.filter((access) => !change.toolchains.isCode(access.path)),
  );
  addFiles(common, needs.filter(isTracked), change);
  const interpreter = change.toolchains.tool(tool)?.leavesOut?.interpreter;
  const mayHaveStarted = starts.some((program) => interpreter?.test(program)) ? loaded : [];
  addFiles(
    common,
    mayHaveStarted.filter((file) => isTracked(file) && !testFiles.includes(file)),
    change,
  );
}

function isConfigCode(file: string, { toolchains }: TreeChange): boolean {
  return toolchains.isCode(file) && (toolchains.roleOf(file) === "config" || toolchains.isNamed("dependencies", file));
}

function commonToCommand({ trace }: Observation, change: TreeChange): Footprint {
  const { toolchains, imports } = change;
  const { needs = [], gaps = [] } = trace?.command ?? {};
  const common = emptyFootprint(true);
  addFiles(common, needs, change);
  const starter = [...common.code].find((file) => !isSettings(file, toolchains) && imports.has("startsPrograms", file));
  common.doubt = gaps[0] ?? (starter && `${starter} may start programs that are not traced`);
  // A runner may load its config where no tracer is at work.
  for (const file of change.files) if (isConfigCode(file, change)) common.code.add(file);
  return common;
}

/** `observation` is of the earlier tree of `change`. */
export function footprintsOf(observation: Observation, change: TreeChange): Footprints {
  const { toolchains } = change;
  const units = (observation.trace?.units ?? []).filter(({ tool }) => toolchains.tool(tool)?.leavesOut);
  const own = units.filter(({ testFiles }) => testFiles.length > 0);
  const testFiles = new Set(own.flatMap((unit) => unit.testFiles));
  const common = commonToCommand(observation, change);
  for (const unit of units) if (unit.testFiles.length === 0) addShared(common, unit, testFiles, change);
  common.doubt ??= doubtOfUntracked(common, change) ?? doubtOfBundler(common.code, change);
  const sharing = units.filter(({ tool }) => toolchains.tool(tool)?.leavesOut?.sharesModules);
  for (const unit of sharing) if (unit.testFiles.length > 0) addCached(common, unit, change);
  return {
    tests: own.map((unit) => footprintOf(unit, change)),
    common,
    sharedModules: new Set(sharing.flatMap(({ loaded }) => loaded)),
    loadedByName: new Set(sharing.flatMap(({ needs = [] }) => needs)),
  };
}
