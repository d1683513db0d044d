import type { Outcome, Started } from "@pawl/core/internal";
import type { Verdict } from "@pawl/floor";
import { abridged, inGateTurn, keepReceipt, latestSource, mergeRegenerating } from "@pawl/gate";
import { pasteableWord } from "@pawl/process";
import { patienceOf } from "../landing/queue";
import { moveFeature } from "../session/branches";
import type { Effect, EffectContext } from "../session/effect";
import { gatedRunOf, gatingOf, receiptOfRun, targetOfRun } from "../session/gating";
import { standingToSource } from "../session/source-standing";
import { featureTerms } from "../session/terms";
import { findCauses } from "./find-causes";

/** The feature with the source's latest commit merged in, or why that takes the owner. */
async function caughtUp(
  { tip, source: known }: Started<"final_gate">,
  source: string,
  context: EffectContext,
): Promise<{ head: string } | { conflict: string }> {
  const { repo } = context.workspace;
  const { source_branch, integration_branch } = context.store.state.start;
  const standing = await standingToSource(repo, { tip, known, latest: source });
  if (standing === "rewritten") {
    const rebase = `git rebase --onto ${source.slice(0, 12)} ${known.slice(0, 12)} ${pasteableWord(integration_branch)}`;
    return {
      conflict: `${source_branch} was rewritten, and landing would bring back what it dropped. Run \`${rebase}\`, then resume.`,
    };
  }
  if (standing === "merged") return { head: tip };
  const merged = await mergeRegenerating(source, tip, gatingOf(context));
  if (!merged.clean) {
    const files = merged.conflicts.join(", ");
    return {
      conflict: `${source_branch} has moved, and conflicts with the feature in ${files}. Merge it into ${integration_branch} by hand, then resume.`,
    };
  }
  const message = `Merge ${source_branch} into ${integration_branch}`;
  return { head: await repo.commit({ tree: merged.tree, parents: [tip, source], message, time: context.time }) };
}

async function judge(tip: string, base: string, head: string, context: EffectContext): Promise<Verdict> {
  const { store, workspace, signal, observer } = context;
  const request = { ...featureTerms(store.state, await store.plan()), base, head, signal };
  // The gate of its last chunk has seen this tree, so there is no suite run to take turns with.
  if (head === tip && store.state.landingRaces === 0) return context.floor.judge(request);
  // The floor that refused this tree at the landing judges it here too, so that a flaky test gets no second run.
  const { sharedGate, onNotice } = observer;
  const turn = { signal, onNotice, patienceMs: patienceOf(context.config) };
  if (!sharedGate) return inGateTurn(() => context.floor.judge(request), turn);
  const run = gatedRunOf(context);
  const { floor } = await sharedGate.workspaceFor(run);
  await workspace.repo.export(head, [tip, base]);
  return sharedGate.showingTo(run, () => inGateTurn(() => floor.judge(request), turn));
}

/** Merges `source` into the feature, and judges the feature against it. */
async function gateAgainst(
  source: string,
  start: Started<"final_gate">,
  context: EffectContext,
): Promise<Outcome<"final_gate">> {
  const { repo, state } = context.store;
  const unchanged = { source: start.source, tip: start.tip };
  const feature = await caughtUp(start, source, context);
  if ("conflict" in feature) return { ...unchanged, ...feature };

  const verdict = abridged(await judge(start.tip, source, feature.head, context));
  const obstacle = await moveFeature(context, start.tip, feature.head);
  if (obstacle) return { ...unchanged, obstacle };
  // The owner lands this one, so no later step leaves its receipt.
  if (verdict.passed && state.settings.land === "branch")
    await keepReceipt(repo, await receiptOfRun({ source, commit: feature.head }, verdict, context));
  return { source, tip: feature.head, verdict, causes: await findCauses(verdict, context) };
}

/**
 * Judges the feature as a whole. If the source has only moved on, the landing brings in the new commits, since it does
 * so in its turn and for all runs that are ready. They are merged into the feature here if the landing has refused it,
 * so that its coders can mend it, or if the owner is the one to land it.
 */
export const finalGate: Effect<"final_gate"> = {
  async perform(start, context) {
    const { repo, state } = context.store;
    const { source, tip } = start;
    const latest = await latestSource(targetOfRun(context, state.settings.land));
    if ("obstacle" in latest) return { source, tip, ...latest };

    const awaitsFirstLanding = state.settings.land === "merge" && state.landingRaces === 0;
    if (awaitsFirstLanding && latest.commit !== source && (await repo.mergeBase(tip, latest.commit)) === source) {
      const outcome = await gateAgainst(source, start, context);
      // If it fails, the new commits may be what mends it.
      if (outcome.verdict?.passed) return outcome;
    }
    return gateAgainst(latest.commit, start, context);
  },
};
