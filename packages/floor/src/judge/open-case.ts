import type { PrivateRepository } from "@pawl/git";
import { explainerFor } from "../causes/explain";
import type { Check } from "../config/config";
import type { JudgeRequest } from "../contract/requests";
import type { Diagnostic, TestResult } from "../contract/results";
import { buildsBefore, type ObserveOptions } from "../observe/observer";
import { runProbe } from "../observe/probe";
import type { Toolchains } from "../registry/toolchains";
import { type Observation, testsOf } from "../reports/observation";
import type { CheckRun } from "../rules/checks";
import { Selector } from "../select/selector";
import type { Case, Comparison, Judge, OpenChange } from "./case";
import { ChangedCode } from "./changed-code";
import { chooseChecks } from "./choose-checks";
import { compareChecks, type RunChecks } from "./compare-checks";
import { findFlakyFiles } from "./flaky-files";
import { headTraces, type TraceWish, traceWishOf } from "./head-trace";
import { pairResults } from "./pair-results";
import { uncoveredFailures } from "./uncovered-failures";

export async function openChange({ workspace, config, mask }: Judge, request: JudgeRequest): Promise<OpenChange> {
  const { repo, plugins } = workspace;
  const { toolchains } = plugins;
  const { base, head, strict = false, signal } = request;
  signal?.throwIfAborted();
  const changes = await repo.changes(base, head);
  const moves = changes.flatMap(({ status, before, path }) =>
    status === "renamed" && before ? [[before.path, path] as const] : [],
  );
  return {
    base,
    head,
    strict,
    signal,
    files: changes.map(({ path, before, after }) => ({
      path,
      ...(before && { oldPath: before.path }),
      isDeleted: !after,
      role: toolchains.roleOf(path),
    })),
    read: (side, file) => repo.readFile(request[side], file),
    request,
    config,
    repo,
    plugins,
    toolchains,
    secrets: mask.known,
    changes,
    code: new ChangedCode(repo, toolchains, request, changes),
    movedFiles: new Map(moves),
  };
}

export function checkRuns(
  checks: readonly Check[],
  observations: readonly Observation[],
  files: readonly string[],
  toolchains: Toolchains,
): CheckRun[] {
  return observations.map((observation, index) => ({ check: checks[index] as Check, observation, files, toolchains }));
}

/** Whether the tests that a check did not report can be called gone. */
export function ranToItsEnd({ timed_out, setup_failure }: Observation): boolean {
  return !timed_out && setup_failure === undefined;
}

/** A base can also be a feature that has not landed, and may never. */
async function isUsersOwn(repo: PrivateRepository, commit: string): Promise<boolean> {
  const checkedOut = await repo.origin.resolve("HEAD");
  return checkedOut !== undefined && repo.isAncestor(commit, checkedOut);
}

/** The checks that ran these test files, and the plain ones before them, which may build what they need. */
function checksToProbe(all: readonly Check[], comparisons: readonly Comparison[], testFiles: string[]): Check[] {
  const checks = comparisons
    .filter(({ head }) => head.observation.tests.some(({ file = "" }) => testFiles.includes(file)))
    .map(({ head }) => head.check);
  return [...new Set(checks.flatMap((check) => [...buildsBefore(check, all), check]))];
}

function purposeOf(commit: string, { base, head }: JudgeRequest, { again, fresh }: ObserveOptions = {}): string {
  if (again || fresh) return "to see whether a result repeats";
  if (commit === base) return "to learn what passes before the change";
  return commit === head ? "to judge the change" : "to judge a part of the change by itself";
}

/** Runs the checks that apply on both trees. */
export async function openCase(
  change: OpenChange,
  { observer, workspace, config, mask, defaultLimits }: Judge,
  onStarted?: () => void,
): Promise<Case> {
  const { repo, request } = change;
  const explain = await explainerFor(workspace, config, request.head, request.base);
  const { all, applying, headOnly } = await chooseChecks(change);
  const observeWhole: Case["observe"] = (commit, checks, options) =>
    observer.observe(commit, checks, {
      among: all,
      signal: request.signal,
      why: purposeOf(commit, request, options),
      ...options,
    });
  const recipeOf = async (commit: string): Promise<string> => (await workspace.recipe(commit)).key;
  const selector = request.affected
    ? new Selector({ ...change, observer, among: all, observe: observeWhole, recipeOf })
    : undefined;
  const observe = selector?.observe ?? observeWhole;
  // Asked for no sooner than the head's turn, so that the base's checks need not wait for the parser.
  let wish: Promise<TraceWish> | undefined;
  const traceWish = (): Promise<TraceWish> => (wish ??= traceWishOf(change));
  const run: RunChecks = async (commit, checks, options) =>
    checkRuns(
      checks,
      await observe(commit, checks, {
        ...options,
        onStarted,
        trace: commit === request.head ? await traceWish() : undefined,
        trusted: async () => ((await isUsersOwn(repo, request.base)) ? request.base : undefined),
      }),
      await repo.listPaths(commit),
      change.toolchains,
    );

  const comparisons = await compareChecks(change, { applying, headOnly }, run, selector?.isRefuted);
  const comparable = comparisons.filter(({ head }) => !head.check.hidden && ranToItsEnd(head.observation));
  const before = testsOf(comparable.flatMap((comparison) => comparison.base?.observation ?? []));
  const after = testsOf(comparable.map((comparison) => comparison.head.observation));
  const testChecks = comparable.map(({ head }) => head.check).filter(({ kind }) => kind === "test");
  const runAgain = async (): Promise<TestResult[]> => testsOf(await observe(request.head, testChecks, { again: true }));
  const pairing = await pairResults(change, before, after, runAgain);
  const uncovered = await uncoveredFailures(change, comparable, pairing.added);
  const added = pairing.added.filter((test) => !uncovered.includes(test));
  const tests = { base: before, head: after, pairing: { ...pairing, added }, uncovered };
  const diagnosticsAt = (side: "base" | "head"): Diagnostic[] =>
    comparable.flatMap((comparison) => comparison[side]?.observation.diagnostics ?? []);
  const traces = headTraces(change, comparisons, await traceWish());
  return {
    ...change,
    checks: applying,
    comparisons,
    tests,
    diagnostics: { base: diagnosticsAt("base"), head: diagnosticsAt("head") },
    flakyFiles: await findFlakyFiles({ ...change, comparisons, observe }),
    explain,
    withheld: workspace.withheld.variables,
    emptySubmodules: workspace.emptySubmodules,
    defaultLimits,
    traces,
    selection: selector?.summary(comparisons.map(({ head }) => head)),
    probe(probe) {
      const checks = checksToProbe(all, comparable, probe.testFiles);
      return runProbe({ workspace, mask, commit: request.head, checks, traces, signal: request.signal }, probe);
    },
    observe,
  };
}
