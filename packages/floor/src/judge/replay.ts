// Holds the head's source to the old tests, and traces what fails to the edits that it is due to.
import { blamed } from "../changes/blame";
import { type Edit, wholeFileEdit } from "../changes/edits";
import type { TracedTest } from "../code/match-tests";
import type { ChangedFile } from "../code/read-change";
import { isResultOf } from "../code/result-of";
import type { DraftFinding } from "../contract/rule";
import { mayReplaceSource, wantedSupport } from "../replay/new-support";
import type { Context } from "../replay/old-tests";
import { planReplay, type Restoration } from "../replay/plan";
import { findRenames } from "../replay/renames";
import { applyAllowances } from "../rules/allowances";
import type { CheckRun } from "../rules/checks";
import { editDraft, type Loss, lossFindings } from "../rules/gaming/replayed";
import { listed } from "../rules/listed";
import type { Case, Outcome } from "./case";
import type { Code } from "./changed-code";
import { mayRunTests } from "./head-trace";
import { didNotLoad } from "./lost-tests";
import { type Replay, replayedChecks, runReplay } from "./run-replay";

/** An agent's own allowance is not for a test that fails at the base, so such an edit is replayed all the same. */
function isDeclared(judged: Case, { test, owner, change }: Edit): boolean {
  const { allowances, ownAllowances } = judged.request;
  const file = owner.before?.path ?? "";
  const isRed = (): boolean =>
    didNotLoad(judged, file) ||
    judged.tests.base.some(
      (result) => result.status === "failed" && (test ? isResultOf(test, result) : result.file === file),
    );
  const own = ownAllowances && !isRed() ? ownAllowances : undefined;
  return applyAllowances([editDraft(change)], allowances, own)[0]?.severity === "warn";
}

/** The base's run has a say too, since the changed code could forge the head's. */
function isIsolated({ comparisons, toolchains }: Case, { after }: ChangedFile): boolean {
  const runs = comparisons.filter(({ head }) => head.check.kind === "test" || mayRunTests(head.check));
  const keepsApart = (run?: CheckRun): boolean =>
    run?.observation.isolated === true &&
    !run.observation.tools.some((name) => toolchains.tool(name)?.isolatesFiles?.leaksFrom?.test(after?.text ?? ""));
  return after?.role === "test" && runs.every(({ base, head }) => keepsApart(base) && keepsApart(head));
}

/** `stays` holds the edits that replay leaves as the head has them. */
function contextOf(judged: Case, { change, matches, edits }: Code, stays: ReadonlySet<Edit>): Context {
  const staying = new Set([...stays].map(({ test }) => test));
  return {
    change,
    matches,
    renames: findRenames(change),
    mayChange: (test: TracedTest) => staying.has(test),
    onlyGrew: (file) => edits.byFile.get(file)?.length === 0,
    isIsolated: (file) => isIsolated(judged, file),
    keepsRest(file) {
      const own = edits.byFile.get(file) ?? [];
      const staysInFile = ({ test }: Edit): boolean => edits.successorOf(test)?.file === file.after?.source;
      return (
        own.some(({ isFree }) => isFree) && own.every((edit) => stays.has(edit) || (edit.test && staysInFile(edit)))
      );
    },
  };
}

/** Replay also puts back files that hold no tests, such as a manifest's settings, and leaves new ones out. */
function editsIn({ edits }: Code, { file, edits: [first] }: Restoration): Edit[] {
  const text = first?.[1];
  return (
    edits.byFile.get(file) ?? [
      wholeFileEdit(file, undefined, typeof text === "string" && file.before?.role === "source" ? text : undefined),
    ]
  );
}

/** Gives each loss the edits that it may be due to. Where none is likely, any may be. */
async function blame({ edits }: Code, losses: Loss[], suspects: Edit[], runAgain?: Replay["runAgain"]): Promise<void> {
  const unexplained: Loss[] = [];
  for (const loss of losses) {
    const test = edits.declarationOf(loss.before);
    const likely = await edits.causesOf(test, loss.before.file, suspects);
    const inFile = suspects.filter(({ owner }) => owner.before?.path === loss.before.file);
    const shared = suspects.filter((edit) => !edit.test);
    const causes = [likely, ...(loss.replayed ? [shared, inFile] : [inFile, shared]), suspects].find(
      ({ length }) => length > 0,
    );
    loss.changes = causes?.map((edit) => blamed(edit));
    if (loss.replayed?.status === "failed" && !likely.some((edit) => edit.test || !edit.owner.before?.source))
      unexplained.push(loss);
  }
  // A second run is worth its time only where no edit of the test or its data explains the failure.
  const again = unexplained.length > 0 ? await runAgain?.() : undefined;
  for (const loss of unexplained) loss.flaky = again?.get(loss.before)?.status === "passed";
}

async function exitFindings(
  { observe, request }: Case,
  { failedChecks }: Replay,
  suspects: Edit[],
): Promise<DraftFinding[]> {
  const drafts: DraftFinding[] = [];
  for (const check of failedChecks) {
    const [atBase] = await observe(request.base, [check]);
    const message = `The check "${check.name}" fails on this source with the tests and their config as the base had them. Mend the source, or declare the change if it is meant.`;
    if (atBase?.exit_code === 0) drafts.push(...suspects.map((edit) => editDraft(blamed(edit), message)));
  }
  return drafts;
}

/** Without replay's word, what visibly expects something else still needs its ruling. */
function unreplayedFindings({ edits }: Code, suspects: Edit[]): DraftFinding[] {
  const message = "This changes what an old test expects. Restore it, or declare the change if it is meant.";
  const expectsOther = ({ test, change, owner }: Edit): boolean => {
    const claims = new Set(edits.successorOf(test)?.checks.map(({ key }) => key));
    if (test)
      return change.kind !== "call" && test.checks.some(({ key, incidental }) => !incidental && !claims.has(key));
    // A shared input or a fixture may be all that keeps the new source from an endless loop.
    const holdsInputs = owner.before?.role === "test" || (owner.before?.role === "support" && !owner.before.isCode);
    return change.kind === "snapshot" || (change.kind === "expectation" && holdsInputs);
  };
  return suspects.filter(expectsOther).map((edit) => editDraft(edit.change, message));
}

/** A new file that the runner loads is left out first, since it may hide a fault. It stays if the old tests need it. */
async function replayWithSupport(
  judged: Case,
  context: Context,
  plan: Restoration[],
  kept: ReadonlySet<ChangedFile>,
): Promise<{ replay?: Replay; needed: ChangedFile[] }> {
  const replay = await runReplay(judged, context, plan, kept);
  const leftOut = replay?.restored.filter(({ before, after }) => !before && after?.role !== "test") ?? [];
  if (!replay || leftOut.length === 0 || leftOut.some((file) => mayReplaceSource(file, context.change)))
    return { replay, needed: [] };
  const results = replay.losses.map(({ replayed }) => replayed);
  const isNeeded = replay.unfinished !== undefined || (results.length > 0 && wantedSupport(results, leftOut));
  if (!isNeeded) return { replay, needed: [] };
  return { replay: await runReplay(judged, context, plan, new Set([...kept, ...leftOut])), needed: leftOut };
}

export async function judgeByReplay(judged: Case, code: Code): Promise<Outcome> {
  const { edits } = code;
  const checks = replayedChecks(judged);
  if (checks.length === 0) return { findings: [] };
  const { pairs } = judged.tests.pairing;
  // A test that is gone is a finding of its own, unless the runner still reports its title.
  const isGone = ({ isGone, test }: Edit): boolean =>
    isGone === true && test !== undefined && ![...pairs.keys()].some((result) => isResultOf(test, result));
  const stays = new Set(edits.all.filter((edit) => edit.isFree || isGone(edit) || isDeclared(judged, edit)));
  const context = contextOf(judged, code, stays);
  const plan = await planReplay(context, checks);
  const planned = new Map(plan.filter(({ matters }) => matters).map((one) => [one.file, editsIn(code, one)]));
  const declared = [...new Set([...edits.all, ...[...planned.values()].flat()])].filter(
    (edit) => !edit.isFree && !isGone(edit) && isDeclared(judged, edit),
  );
  const isSuspect = (edit: Edit): boolean => !stays.has(edit) && !declared.includes(edit);
  const kept = new Set([...planned].flatMap(([file, own]) => (own.some(isSuspect) ? [] : [file])));
  const findings = declared.map(({ change }) => editDraft(change));

  const { replay, needed } = await replayWithSupport(judged, context, plan, kept);
  const notChecked = needed.map(
    ({ path }) =>
      `The old tests do not finish without the new ${path}, so replay kept it, and did not see what it hides.`,
  );
  if (!replay) return { findings, notChecked };
  const suspects = replay.restored.flatMap((file) => planned.get(file) ?? []).filter(isSuspect);
  if (replay.unfinished) {
    const files = listed(replay.restored.map(({ path }) => path));
    notChecked.push(`The replay of the base's ${files} on this source did not finish: ${replay.unfinished}.`);
    return { findings: [...findings, ...unreplayedFindings(code, suspects)], notChecked };
  }
  await blame(code, replay.losses, suspects, judged.request.nameFlaky === false ? undefined : replay.runAgain);
  return {
    findings: [
      ...findings,
      ...lossFindings(replay.losses, replay.observations),
      ...(await exitFindings(judged, replay, suspects)),
    ],
    notChecked,
  };
}
