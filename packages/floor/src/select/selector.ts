// Stands between one judgement and the observer. Where it can, it runs only what a change reaches, and takes the rest
// of the results from the base.

import type { History } from "@pawl/git";
import type { Check, FloorConfig } from "../config/config";
import { matcher } from "../config/globs";
import type { JudgeRequest } from "../contract/requests";
import type { Verdict } from "../contract/verdict";
import { isComplete, type ObserveOptions, type Observer } from "../observe/observer";
import { lacksTraceToSelect } from "../observe/take-trace";
import type { Toolchains } from "../registry/toolchains";
import { failuresOf, type Observation } from "../reports/observation";
import { chooseLinted } from "./choose-linted";
import { type Choice, chooseFailing, chooseTests, everything } from "./choose-tests";
import { newlyFailingFiles, withEarlierResults, withEarlierTrace } from "./patch";
import { dataForShellStep } from "./shell-steps";
import { summarize } from "./summary";
import { type TreeChange, TreeChanges } from "./tree-change";

export type Observe = (commit: string, checks: readonly Check[], options?: ObserveOptions) => Promise<Observation[]>;

export interface SelectorContext {
  request: Pick<JudgeRequest, "base" | "head" | "affected">;
  config: FloorConfig;
  repo: History;
  toolchains: Toolchains;
  observer: Observer;
  /** All the project's checks, in order. */
  among: readonly Check[];
  /** Runs checks with nothing left out, unless its options say so. */
  observe: Observe;
  /** Equal for commits whose checkouts are prepared alike. */
  recipeOf(commit: string): Promise<string>;
}

/** What a check said of an earlier commit. */
interface Earlier {
  commit: string;
  observation: Observation;
}

interface Plan {
  choice: Choice;
  earlier?: Earlier;
  change?: TreeChange;
  /** The earlier commit itself runs again, for its failures. */
  isRetry?: boolean;
}

/** How far back a base looks for a commit that has results. */
const ANCESTORS = 30;
const NEEDS_WHOLE = "it fails when only some of its tests run";

const idOf = ({ name, run, cwd }: Check): string => JSON.stringify([name, run, cwd]);
const isSelectable = ({ kind, hidden, steps }: Check): boolean => kind !== "exit" && !hidden && !steps;

/** A command that fails while all its tests pass may want them all, as for a coverage threshold. */
function wantsWholeRun({ exit_code, tests, errors, faults, timed_out }: Observation): boolean {
  const isExplained = errors.length + faults.length > 0 || tests.some(({ status }) => status === "failed");
  return Boolean(exit_code) && !timed_out && !isExplained;
}

/** A command may name a file that is gone. */
const reachesNoTest = ({ choice, change, isRetry }: Plan): boolean =>
  choice.reasons.size === 0 && change?.deleted.size === 0 && !isRetry;

export class Selector {
  readonly #context: SelectorContext;
  readonly #changes: TreeChanges;
  /** What each check said of the base, with its trace. */
  readonly #bases = new Map<string, Observation>();
  /** The checks that run whole for the rest of this judgement, each with the reason. */
  readonly #whole = new Map<string, string>();
  readonly #headChoices = new Map<string, Choice>();
  /** The checks whose results for the base were taken from other trees, and did not hold. */
  readonly #refuted = new Set<string>();

  constructor(context: SelectorContext) {
    this.#context = context;
    this.#changes = new TreeChanges(context.repo, context.toolchains, matcher(context.config.copy ?? []));
  }

  readonly observe: Observe = async (commit, checks, options = {}) => {
    const { request, observe } = this.#context;
    if (options.only) return observe(commit, checks, options);
    if (commit === request.base && !options.fresh && !options.again) return this.#observeBase(checks, options);
    const earlierOf = (check: Check): Earlier | undefined => {
      const observation = this.#bases.get(idOf(check));
      return observation && { commit: request.base, observation };
    };
    const isWhole = request.affected === "before" && commit !== request.base && !options.isPartEnough;
    if (!isWhole) return this.#observeSince(earlierOf, commit, checks, options);
    const observations = await observe(commit, checks, options);
    for (const [at, check] of commit === request.head ? checks.entries() : []) {
      const earlier = earlierOf(check);
      if (earlier?.observation.left_out) await this.#confirm(check, earlier, commit, observations[at] as Observation);
    }
    return observations;
  };

  /** Whether the check must be observed on the base again, since the results that were given did not hold. */
  readonly isRefuted = (check: Check): boolean => this.#refuted.has(idOf(check));

  /** For the head's observations, as the rules saw them. */
  summary(runs: readonly { check: Check; observation: Observation }[]): Verdict["selection"] {
    if (this.#context.request.affected !== true) return undefined;
    const choiceOf = (check: Check): Choice =>
      (isSelectable(check) ? this.#headChoices.get(idOf(check)) : undefined) ??
      everything(
        check.hidden ? "it is hidden" : check.steps ? "it fails before and after the change" : "nothing changed",
      );
    return summarize(
      runs.filter(({ check }) => check.kind === "test").map((run) => ({ ...run, choice: choiceOf(run.check) })),
    );
  }

  /** The results that are kept for a commit, if changes to it can be judged and selected by them. */
  async #kept(commit: string, check: Check): Promise<{ observation?: Observation; isFromDisk: boolean }> {
    const { observer, among, request, toolchains } = this.#context;
    const { whole, patched, isFromDisk } = await observer.known(commit, check, { among, preparedAs: request.base });
    // A whole run has the last word on a tree.
    const observation = whole ?? patched;
    const selects = check.kind === "test" && request.affected === true;
    if (!observation || !selects || !lacksTraceToSelect(observation, toolchains)) return { observation, isFromDisk };
    // With whole results for the head there is nothing to select, so no trace is needed.
    const head = await observer.known(request.head, check, { among });
    return { observation: head.whole ? observation : undefined, isFromDisk };
  }

  async #nearestWithResults(check: Check): Promise<Earlier | undefined> {
    const { repo, request, observer, among } = this.#context;
    if (request.affected !== true || (await observer.known(request.base, check, { among })).whole) return undefined;
    for (const { id: commit } of (await repo.latestCommits(request.base, ANCESTORS + 1)).slice(1)) {
      const { observation } = await this.#kept(commit, check);
      if (observation) return { commit, observation };
    }
    return undefined;
  }

  async #observeBase(checks: readonly Check[], options: ObserveOptions): Promise<Observation[]> {
    const { base, affected } = this.#context.request;
    const results = new Map<Check, Observation>();
    const ancestors = new Map<Check, Earlier | undefined>();
    for (const check of checks.filter((one) => isSelectable(one) && !this.#whole.has(idOf(one)))) {
      const { observation, isFromDisk } = await this.#kept(base, check);
      if (observation) options.onCached?.(observation, isFromDisk);
      if (observation) results.set(check, observation);
      else ancestors.set(check, await this.#nearestWithResults(check));
    }
    const rest = checks.filter((check) => !results.has(check));
    const traceToSelect = affected === true ? "needed" : undefined;
    const observed = await this.#observeSince((check) => ancestors.get(check), base, rest, {
      ...options,
      traceToSelect,
    });
    for (const [at, check] of rest.entries()) results.set(check, observed[at] as Observation);
    for (const [check, observation] of results) {
      // Only the kept copy of a partial run has the whole trace.
      const traced =
        observation.left_out && rest.includes(check) ? (await this.#kept(base, check)).observation : observation;
      if (isSelectable(check) && traced && isComplete(traced)) this.#bases.set(idOf(check), traced);
    }
    return checks.map((check) => results.get(check) as Observation);
  }

  async #plan(check: Check, commit: string, earlier: Earlier | undefined, { fresh }: ObserveOptions): Promise<Plan> {
    const { config, observer, among, recipeOf, repo, request, toolchains } = this.#context;
    const settled = this.#whole.get(idOf(check));
    if (settled || !isSelectable(check)) return { choice: everything(settled ?? "") };
    if (!earlier) return { choice: everything("it has no results from before the change") };
    if (config.trace === false) return { choice: everything("the config says `trace: false`") };
    const { tools } = earlier.observation;
    if (!tools.some((name) => toolchains.tool(name)?.leavesOut))
      return { choice: everything(`Pawl cannot select among the tests of ${tools[0] ?? "its runner"}`) };
    if (await observer.needsWhole(commit, check)) return { choice: everything(NEEDS_WHOLE) };
    const change = await this.#changes.between(earlier.commit, commit);
    if (fresh && commit === request.base && check.kind === "test")
      return { choice: chooseFailing(earlier.observation), earlier, change, isRetry: true };
    if ((await observer.known(commit, check, { among })).whole)
      return { choice: everything("a whole run of these very files is on record"), earlier, change };
    const choice: Choice =
      check.kind === "test"
        ? chooseTests(earlier.observation, change)
        : { leaveOut: chooseLinted(earlier.observation, change), reasons: new Map() };
    if (!choice.whole && (await recipeOf(commit)) !== (await recipeOf(earlier.commit)))
      return { choice: everything("`setup` has other inputs now"), earlier, change };
    const isPartial = check.kind === "test" && choice.leaveOut.length > 0;
    const prepared =
      isPartial && (await dataForShellStep(check, change, (file) => repo.readFile(earlier.commit, file)));
    return { choice: prepared ? everything(prepared) : choice, earlier, change };
  }

  async #observeSince(
    earlierOf: (check: Check) => Earlier | undefined,
    commit: string,
    checks: readonly Check[],
    given: ObserveOptions,
  ): Promise<Observation[]> {
    const { request, observe } = this.#context;
    const plans = new Map<Check, Plan>();
    for (const check of checks) plans.set(check, await this.#plan(check, commit, earlierOf(check), given));
    const leaveOut = new Map(
      [...plans].flatMap(([check, { choice }]) =>
        choice.leaveOut.length > 0 ? [[check, choice.leaveOut] as const] : [],
      ),
    );
    const mayServeLater = request.affected === true && [request.base, request.head].includes(commit);
    const options = {
      ...given,
      traceToSelect: given.traceToSelect ?? (mayServeLater || leaveOut.size > 0 ? "wanted" : undefined),
    } as const;
    const cached = new Map<Observation, boolean>();
    const observations = await observe(commit, checks, {
      ...options,
      leaveOut,
      reachesNoTest: new Set(checks.filter((check) => reachesNoTest(plans.get(check) as Plan))),
      onCached: (one, isFromDisk) => cached.set(one, isFromDisk),
    });
    const results: Observation[] = [];
    for (const [at, check] of checks.entries()) {
      const [seen, plan] = [observations[at] as Observation, plans.get(check) as Plan];
      const result = await this.#complete(check, commit, seen, plan, options);
      if (result && cached.has(seen)) given.onCached?.(result, cached.get(seen) ?? false);
      results.push(result ?? (await this.#observeWhole(commit, check, options)));
      const whole = this.#whole.get(idOf(check));
      if (commit === request.head && !given.again)
        this.#headChoices.set(idOf(check), whole ? everything(whole) : plan.choice);
    }
    return results;
  }

  async #observeWhole(commit: string, check: Check, options: ObserveOptions): Promise<Observation> {
    const { observe, observer } = this.#context;
    const [whole] = (await observe(commit, [check], options)) as [Observation];
    if (whole.exit_code === 0 && this.#whole.get(idOf(check)) === NEEDS_WHOLE)
      await observer.noteNeedsWhole(commit, check);
    return whole;
  }

  /** `seen` with the results that it left out. Nothing if the check must run whole after all. */
  async #complete(
    check: Check,
    commit: string,
    seen: Observation,
    { earlier, change, isRetry }: Plan,
    { again }: ObserveOptions,
  ): Promise<Observation | undefined> {
    const { request, observer, among } = this.#context;
    if (!earlier || !change) return seen;
    if (!seen.left_out) {
      if (earlier.observation.left_out) await this.#confirm(check, earlier, commit, seen);
      return seen;
    }
    const patched = withEarlierResults(seen, earlier.observation);
    // A test that passes by itself may still fail after the others.
    if (isRetry && failuresOf(patched).join() !== failuresOf(earlier.observation).join()) return undefined;
    if (check.kind === "test" && !again && seen.left_out.length > 0) {
      if (wantsWholeRun(seen)) this.#whole.set(idOf(check), NEEDS_WHOLE);
      else await this.#confirm(check, earlier, commit, patched);
      if (this.#whole.has(idOf(check))) return undefined;
    }
    const mayBeBase = !again && [request.base, request.head].includes(commit);
    if (mayBeBase && isComplete(seen) && seen.changed_files.length === 0)
      await observer.keepPatched(commit, check, among, withEarlierTrace(patched, earlier.observation, change.deleted));
    return patched;
  }

  /**
   * A test may fail because the tests that it follows were left out, or because an earlier change broke it unseen. So
   * the files that newly fail run by themselves on the earlier commit. Unless they pass there, nothing is left out.
   */
  async #confirm(
    check: Check,
    { commit, observation: before }: Earlier,
    later: string,
    now: Observation,
  ): Promise<void> {
    const { observe, repo, request } = this.#context;
    if (check.kind !== "test" || !isComplete(now)) return;
    const edited = (await repo.changes(commit, later, { renames: false })).map(({ path }) => path);
    const suspects = newlyFailingFiles(before, now, edited);
    if (suspects.length === 0) return;
    const others = new Set(before.tests.flatMap(({ file }) => (file && !suspects.includes(file) ? file : [])));
    const [alone] = (await observe(commit, [check], {
      leaveOut: new Map([[check, [...others].sort()]]),
      traceToSelect: "wanted",
      why: "to see whether the failing tests pass without the change",
    })) as [Observation];
    if (newlyFailingFiles(before, withEarlierResults(alone, before), []).length === 0) return;
    this.#whole.set(idOf(check), "some of its tests fail by themselves without the change too");
    if (before.left_out && commit === request.base) this.#refuted.add(idOf(check));
  }
}
