import type { Check } from "../config/config";
import type { ObserveOptions } from "../observe/observer";
import { failuresOf, fullTitle, type Observation } from "../reports/observation";
import { type CheckRun, cannotGoOn } from "../rules/checks";
import { touchedFiles } from "../rules/scope";
import type { Comparison, OpenChange } from "./case";
import { stepByStep } from "./step-by-step";

export type RunChecks = (commit: string, checks: Check[], options?: ObserveOptions) => Promise<CheckRun[]>;

/** Whether one of the base's failures may excuse something: a test that does not pass at the head either. */
function mayExcuse(base: Observation, head: Observation): boolean {
  const failures = failuresOf(base);
  if (failures.length === 0) return false;
  const passing = head.tests.filter(({ status }) => status === "passed");
  const mended = new Set(passing.map((test) => `${test.file}\0${fullTitle(test)}`));
  return failuresOf(head).length > 0 || failures.some((failure) => !mended.has(failure));
}

async function skipsChangedCode(change: OpenChange, { tests }: Observation): Promise<boolean> {
  const files = new Set(tests.flatMap(({ file, status }) => (file && status === "skipped" ? file : [])));
  if (files.size === 0) return false;
  const changed = touchedFiles(change.changes);
  const graph = await change.code.imports();
  for (const file of files) if ((await graph.reached(file, changed)).length > 0) return true;
  return false;
}

/** Runs the checks on both trees, one after the other: a project's tests may not be able to run beside themselves. */
export async function compareChecks(
  change: OpenChange,
  { applying, headOnly }: { applying: Check[]; headOnly: Check[] },
  run: RunChecks,
  isRefuted: (check: Check) => boolean = () => false,
): Promise<Comparison[]> {
  const { repo, request } = change;
  const cached = new Set<Observation>();
  const fromEarlierProcess = new Set<Observation>();
  const noting: ObserveOptions = {
    onCached(observation, isFromDisk) {
      cached.add(observation);
      if (isFromDisk) fromEarlierProcess.add(observation);
    },
  };
  const atBase = applying.filter((check) => check.kind !== "exit" && !headOnly.includes(check));
  const bases = await run(request.base, atBase, noting);
  const heads = await run(request.head, applying, noting);
  // They come first, so that they are found in place of the results that did not hold.
  bases.unshift(...(await run(request.base, atBase.filter(isRefuted), noting)));
  const failedPlain = heads.filter(({ check, observation }) => check.kind === "exit" && observation.exit_code);
  bases.push(
    ...(await run(
      request.base,
      failedPlain.map(({ check }) => check),
    )),
  );

  const withEveryStep = async (plain: Comparison): Promise<Comparison> => {
    const { base: before, head: now } = plain;
    const failsOnBoth = before?.observation.exit_code && now.observation.exit_code;
    const check = failsOnBoth
      ? ((await stepByStep(repo, request.head, now)) ?? (await stepByStep(repo, request.base, before)))
      : undefined;
    const [base] = check ? await run(request.base, [check], noting) : [];
    const [head] = check && base && !cannotGoOn(base) ? await run(request.head, [check], noting) : [];
    return head ? { head, base } : plain;
  };
  // A failure from the cache may have been the machine's, as when a service was down.
  const seenAgain = async ({ base, head }: Comparison): Promise<Comparison> => {
    if (!base || !cached.has(base.observation) || !mayExcuse(base.observation, head.observation)) return { base, head };
    const [now = base] = await run(request.base, [base.check], { fresh: true });
    const hasChanged = failuresOf(now.observation).join() !== failuresOf(base.observation).join();
    const isStale = hasChanged && cached.has(head.observation);
    const [headNow = head] = isStale ? await run(request.head, [head.check], { fresh: true }) : [];
    return { base: now, head: headNow };
  };

  // So may a skip have been.
  const withSkipsRetried = async ({ base, head }: Comparison): Promise<Comparison> => {
    const isInDoubt = fromEarlierProcess.has(head.observation) && (await skipsChangedCode(change, head.observation));
    const [now = head] = isInDoubt ? await run(request.head, [head.check], { fresh: true }) : [];
    return { base, head: now };
  };

  const comparisons: Comparison[] = [];
  for (const head of heads) {
    const base = bases.find(({ check }) => check === head.check);
    comparisons.push(await withSkipsRetried(await seenAgain(await withEveryStep({ head, base }))));
  }
  return comparisons;
}
