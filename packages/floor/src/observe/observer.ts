import type { Check } from "../config/config";
import { sha256 } from "../files/sha256";
import { emptyObservation, hasPass, type Observation } from "../reports/observation";
import type { Mask } from "../secrets/mask";
import { type Checkout, SetupError } from "../workspace/checkout";
import type { Workspace } from "../workspace/workspace";
import { cacheKey, ObservationCache } from "./cache";
import { inTurn } from "./in-turn";
import { resultOfNoRun } from "./nothing-to-run";
import { runCheck } from "./run-check";
import { isTraced, lacksTrace, lacksTraceToSelect, withTraceOf } from "./take-trace";

export interface ObserveOptions {
  signal?: AbortSignal;
  /** What the owner is told that the checks run for: a clause that starts with "to". */
  why?: string;
  /** All the project's checks, in order. The plain ones before a wanted check run first, since it may need their build. */
  among?: readonly Check[];
  /** Asks for a second run, which is cached apart from the first. */
  again?: boolean;
  /** Asks the test checks to run only these test files. A runner that cannot be told runs them all. */
  only?: readonly string[];
  /** For some checks, the files that their tools may leave out. Such a run is cached apart from a whole one. */
  leaveOut?: ReadonlyMap<Check, readonly string[]>;
  /** The checks of which that leaves out every old test. */
  reachesNoTest?: ReadonlySet<Check>;
  /** Even for work that is to land, only the tests that this commit's difference from the base reaches need run. */
  isPartEnough?: boolean;
  /** Test checks that run are traced, to select tests by. If `needed`, one that is cached with no trace runs for it. */
  traceToSelect?: "wanted" | "needed";
  /** Runs the checks even if their results are cached, and replaces those. */
  fresh?: boolean;
  onCached?: (observation: Observation, isFromDisk: boolean) => void;
  /**
   * The trusted commit that this one is, or is judged against. Only what a trusted commit's checks compile serves later
   * ones. It is asked only if some must run.
   */
  trusted?: () => Promise<string | undefined>;
  /** Called whenever a check's command has been started. */
  onStarted?: () => void;
  /** Test checks that run are traced for `focus`. One whose cached result lacks `needed` runs for the trace alone. */
  trace?: { focus: readonly string[]; needed: readonly string[] };
}

interface Job {
  check: Check;
  key: string;
  builds: Check[];
  /** The tree's results, if the check runs only for a trace. */
  known?: Observation;
}

const REMEMBERED = 64;
const PATCHED = "-patched";

/** Whether the command ran to its end and its report was read whole. */
export function isComplete({ timed_out, exit_code, faults, foreign }: Observation): boolean {
  if (foreign.length > 0) return false;
  return !timed_out && exit_code !== null && exit_code !== 126 && exit_code !== 127 && faults.length === 0;
}

/** Whether the result speaks of the tree. A failure that no result explains may be the machine's, and be mended tomorrow. */
function isLasting({ exit_code, tests, errors, diagnostics, tools }: Observation, check: Check): boolean {
  if (check.kind === "exit") return exit_code === 0;
  if (check.kind === "lint") return exit_code === 0 || diagnostics.length > 0;
  if (tests.length === 0) return exit_code === 0 && tools.length > 0 && errors.length === 0;
  const isExplained = exit_code === 0 || errors.length > 0 || tests.some(({ status }) => status === "failed");
  return isExplained && hasPass({ tests });
}

function settledOrAborted(work: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      signal?.removeEventListener("abort", done);
      resolve();
    };
    signal?.addEventListener("abort", done);
    work.then(done, done);
  });
}

/** The plain checks that come before `check` among all the project's, and may build what it needs. */
export function buildsBefore(check: Check, among: readonly Check[]): Check[] {
  const place = among.findIndex(({ name, run }) => name === check.name && run === check.run);
  return among.slice(0, Math.max(0, place)).filter(({ kind, paths }) => kind === "exit" && !paths);
}

/** Runs checks on commits, each tree once. */
export class Observer {
  readonly #workspace: Workspace;
  readonly #mask: Mask;
  readonly #disk: ObservationCache | undefined;
  readonly #isTracing: boolean;
  readonly #memory = new Map<string, Observation>();
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(workspace: Workspace, mask: Mask, cacheDir: string | undefined, isTracing = true) {
    this.#isTracing = isTracing;
    this.#mask = mask;
    this.#workspace = workspace;
    this.#disk = cacheDir === undefined ? undefined : new ObservationCache(cacheDir, mask);
  }

  /** One observation for each of `checks`, in their order. */
  async observe(commit: string, checks: readonly Check[], options: ObserveOptions = {}): Promise<Observation[]> {
    const { signal } = options;
    const jobs = await this.#jobs(commit, checks, options);
    for (;;) {
      signal?.throwIfAborted();
      const other = jobs.map(({ key }) => this.#running.get(key)).find(Boolean);
      if (!other) break;
      await settledOrAborted(other, signal);
    }
    const work = this.#perform(commit, jobs, options).finally(() => {
      for (const { key } of jobs) this.#running.delete(key);
    });
    for (const { key } of jobs) this.#running.set(key, work);
    return work;
  }

  /** What is known of a tree with no run: a whole run's results, and those that `keepPatched` was given. */
  async known(
    commit: string,
    check: Check,
    { among, preparedAs }: Pick<ObserveOptions, "among"> & { preparedAs?: string },
  ): Promise<{ whole?: Observation; patched?: Observation; isFromDisk: boolean }> {
    const [{ key }] = (await this.#jobs(commit, [check], { among }, preparedAs)) as [Job];
    const keys = [key, `${key}${PATCHED}`];
    const found = await Promise.all(keys.map((one) => this.#memory.get(one) ?? this.#disk?.read(one)));
    const [whole, patched] = found.map((one) => one && { ...one, check: check.name });
    return { whole, patched, isFromDisk: !keys.some((one) => this.#memory.has(one)) };
  }

  /** Keeps results that are partly another tree's. `observe` never gives them. */
  async keepPatched(commit: string, check: Check, among: readonly Check[], observation: Observation): Promise<void> {
    const [job] = (await this.#jobs(commit, [check], { among })) as [Job];
    await this.#remember({ ...job, key: `${job.key}${PATCHED}` }, observation);
  }

  /** Whether `noteNeedsWhole` was told of this check lately, for any tree that is prepared as `commit` is. */
  async needsWhole(commit: string, check: Check): Promise<boolean> {
    const key = await this.#needsWholeKey(commit, check);
    return Boolean(this.#memory.get(key) ?? (await this.#disk?.read(key)));
  }

  /** Notes that the check fails when only some of its tests run, so that no later one pays for that run again. */
  async noteNeedsWhole(commit: string, check: Check): Promise<void> {
    const key = await this.#needsWholeKey(commit, check);
    this.#memory.set(key, emptyObservation(check.name));
    await this.#disk?.write(key, emptyObservation(check.name));
  }

  async #needsWholeKey(commit: string, check: Check): Promise<string> {
    const { key } = await this.#workspace.recipe(commit);
    return `${cacheKey("", key, check, [], this.#workspace)}-needs-whole`;
  }

  async #jobs(commit: string, checks: readonly Check[], options: ObserveOptions, preparedAs = commit): Promise<Job[]> {
    if (checks.length === 0) return [];
    const { among = [], again, only, leaveOut } = options;
    const workspace = this.#workspace;
    const [tree, recipe] = await Promise.all([workspace.repo.treeOf(commit), workspace.recipe(preparedAs)]);
    const suffix = (word: string, files?: readonly string[]): string =>
      files ? `-${word}${sha256(files.join("\0")).slice(0, 16)}` : "";
    return checks.map((check) => {
      const builds = buildsBefore(check, among);
      const part = suffix("", check.kind === "test" ? only : undefined) + suffix("without-", leaveOut?.get(check));
      return {
        check,
        builds,
        key: `${cacheKey(tree, recipe.key, check, builds, workspace)}${part}${again ? "-again" : ""}`,
      };
    });
  }

  #lacksTrace(known: Observation, { trace, traceToSelect }: ObserveOptions): boolean {
    const { toolchains } = this.#workspace.plugins;
    const isForSelection = traceToSelect === "needed" && this.#isTracing && lacksTraceToSelect(known, toolchains);
    return isForSelection || lacksTrace(known, trace?.needed, toolchains);
  }

  async #perform(commit: string, jobs: Job[], options: ObserveOptions): Promise<Observation[]> {
    const results = new Map<Check, Observation>();
    for (const job of options.fresh ? [] : jobs) {
      const { check, key } = job;
      const known = this.#memory.get(key) ?? (await this.#disk?.read(key));
      // Tracing can slow a test until it fails, and turning it off must then help.
      if (!known || (known.trace && !this.#isTracing)) continue;
      if (isTraced(check) && this.#lacksTrace(known, options)) job.known = known;
      const observation = { ...known, check: check.name };
      results.set(check, observation);
      options.onCached?.(observation, !this.#memory.has(key));
    }
    const missing = jobs.filter(({ check, known }) => known || !results.has(check));
    let setupFailure: string | undefined;
    try {
      if (missing.length > 0) await this.#run(commit, missing, results, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!(error instanceof SetupError)) throw error;
      setupFailure = error.message;
    }
    return jobs.map(
      ({ check }) => results.get(check) ?? { ...emptyObservation(check.name), setup_failure: setupFailure },
    );
  }

  async #run(commit: string, jobs: Job[], results: Map<Check, Observation>, options: ObserveOptions): Promise<void> {
    const { signal, trusted } = options;
    const inOrder = new Set(jobs.flatMap(({ builds, check }) => [...builds, check]));
    // Agents start from the kept copy too, so it must hold nothing of a hidden check.
    const trustedBase = [...inOrder].some(({ hidden }) => hidden) ? undefined : await trusted?.();
    await this.#workspace.use(
      commit,
      async (checkout) => {
        const changed = new Set<string>();
        for (const check of inOrder) {
          const observation = await this.#runOne(commit, checkout, check, options);
          // A check that ran after another changed the files did not see this tree.
          const sawTree = changed.size === 0;
          observation.changed_files = observation.changed_files.filter((file) => !changed.has(file));
          for (const file of observation.changed_files) changed.add(file);
          const job = jobs.find((candidate) => candidate.check === check);
          if (job) await this.#keep(job, observation, sawTree, results);
        }
      },
      { signal, trustedBase },
    );
  }

  async #runOne(commit: string, checkout: Checkout, check: Check, options: ObserveOptions): Promise<Observation> {
    const { signal, onStarted, trace, traceToSelect, why = "to compare results" } = options;
    const workspace = this.#workspace;
    const only = options.only && check.kind === "test" ? { testFiles: [...options.only] } : undefined;
    const isWanted = trace?.focus.length || (traceToSelect && this.#isTracing);
    const focus = isTraced(check) && isWanted ? (trace?.focus ?? []) : undefined;
    const leaveOut = options.leaveOut?.get(check);
    const unrun =
      options.reachesNoTest?.has(check) &&
      (await resultOfNoRun(check, { checkout, leaveOut, focus, toolchains: workspace.plugins.toolchains }));
    if (unrun) return unrun;
    const files = await workspace.repo.listPaths(commit);
    return inTurn(workspace, check, { commit, why, signal }, () =>
      runCheck(checkout, check, { files, workspace, mask: this.#mask, signal, onStarted, only, focus, leaveOut }),
    );
  }

  async #keep(job: Job, seen: Observation, sawTree: boolean, results: Map<Check, Observation>): Promise<void> {
    const observation = job.known ? withTraceOf(seen, job.known) : seen;
    // The caller may have noted the cached result as such, so it stays the same object.
    results.set(job.check, job.known ? Object.assign(results.get(job.check) ?? {}, observation) : observation);
    if (sawTree && isComplete(seen)) await this.#remember(job, observation);
  }

  async #remember({ key, check }: Job, observation: Observation): Promise<void> {
    this.#memory.set(key, observation);
    for (const old of [...this.#memory.keys()].slice(0, -REMEMBERED)) this.#memory.delete(old);
    if (isLasting(observation, check)) await this.#disk?.write(key, observation);
  }
}
