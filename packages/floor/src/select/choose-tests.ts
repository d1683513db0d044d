// Which test files a change cannot reach. In doubt, a file runs.

import path from "node:path";
import { isForOtherTools, isSettings } from "../code/file-kinds";
import { ownersOfSnapshot } from "../replay/affected";
import type { Observation } from "../reports/observation";
import { type Footprints, footprintsOf } from "./footprints";
import { reachesOf } from "./reaches";
import type { TreeChange } from "./tree-change";
import { unseenUser } from "./unseen-users";

/** Why a test file runs. A `detail` is a changed file, or for `untraced` a clause. */
export interface Reason {
  kind: "changed" | "reached" | "failed" | "untraced";
  detail?: string;
}

export interface Choice {
  leaveOut: string[];
  /** For each old test file that runs. */
  reasons: ReadonlyMap<string, Reason>;
  /** Why everything runs, as a clause. */
  whole?: string;
}

export const everything = (whole: string): Choice => ({ leaveOut: [], reasons: new Map(), whole });

function whyAllRun({ trace, errors, unseen, tests, exit_code }: Observation, change: TreeChange): string | undefined {
  const { toolchains, changed, links } = change;
  const settings = changed.find((file) => isSettings(file, toolchains) && !isForOtherTools(file)) ?? links[0];
  if (settings) return `${settings} can bear on any test`;
  const isExplained = exit_code === 0 || errors.length > 0 || tests.some(({ status }) => status === "failed");
  if (!isExplained || unseen.length > 0 || errors.some(({ file }) => !file))
    return "the check failed outside its test files before the change";
  if (!trace?.command || trace.units.length === 0) return trace?.missing[0]?.reason ?? "the tests have no trace";
  return undefined;
}

/** A runner names a test by the file that declares it. A file that loads such a file has results under both names. */
function entangled({ tests, sharedModules }: Footprints, withResults: ReadonlySet<string>): string[] {
  return tests.flatMap(({ testFiles, code }) => {
    const others = [...code].filter(
      (file) => withResults.has(file) && !testFiles.includes(file) && !sharedModules.has(file),
    );
    return others.length > 0 ? [...testFiles, ...others] : [];
  });
}

/** To see a tree's failures again, no other file need run. */
export function chooseFailing({ tests, errors }: Observation): Choice {
  const failing = new Set([...tests.filter(({ status }) => status === "failed"), ...errors].map(({ file }) => file));
  if (failing.has(undefined)) return everything("it fails outside its test files");
  const others = new Set(tests.flatMap(({ file }) => (file && !failing.has(file) ? file : [])));
  return { leaveOut: [...others].sort(), reasons: new Map() };
}

/** `base` is of the earlier tree of `change`. Only its trace counts, so the changed code has no say. */
export function chooseTests(base: Observation, change: TreeChange): Choice {
  const why = whyAllRun(base, change);
  if (why) return everything(why);
  const footprints = footprintsOf(base, change);
  const { common, tests, sharedModules } = footprints;
  if (common.doubt) return everything(`what the command does for all tests has no full trace: ${common.doubt}`);
  const reaches = reachesOf(change, sharedModules);
  const forAll = reaches(common);
  const hidden = forAll
    ? `a setup file, or other code that runs for all tests, reaches ${forAll}`
    : unseenUser(base, footprints, change);
  if (hidden) return everything(hidden);

  const withResults = new Set([...base.tests, ...base.errors].flatMap(({ file }) => file ?? []));
  const reasons = new Map<string, Reason>();
  const run = (files: readonly (string | undefined)[], kind: Reason["kind"], detail?: string): void => {
    for (const file of files)
      if (file && withResults.has(file) && !reasons.has(file)) reasons.set(file, { kind, detail });
  };
  run(change.changed, "changed");
  for (const file of change.changed) run(ownersOfSnapshot(file, [...withResults]), "reached", file);
  // In one process, two modules of the same name may clash.
  for (const file of change.added) {
    const isNamesake = (other: string): boolean => path.posix.basename(other) === path.posix.basename(file);
    run([...sharedModules].filter(isNamesake), "reached", file);
  }
  for (const footprint of tests) {
    const file = reaches(footprint);
    if (file) run(footprint.testFiles, "reached", file);
  }
  // A test that failed may have stopped short of what it needs, and only a failure that is seen now is excused.
  const failures = [...base.tests.filter(({ status }) => status === "failed"), ...base.errors];
  run(
    failures.map(({ file }) => file),
    "failed",
  );
  for (const { testFiles, doubt } of tests) if (doubt) run(testFiles, "untraced", doubt);
  run(entangled(footprints, withResults), "untraced", "it shares its tests with another file");
  const traced = new Set(tests.flatMap(({ testFiles }) => testFiles));
  run(
    [...withResults].filter((file) => !traced.has(file)),
    "untraced",
  );
  return { leaveOut: [...withResults].filter((file) => !reasons.has(file)).sort(), reasons };
}
