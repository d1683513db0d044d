import type { Outcome, Started } from "@pawl/core/internal";
import type { Verdict } from "@pawl/floor";
import { moveFeature } from "../gate/branches";
import { abridged } from "../gate/gate";
import { mergeRegenerating } from "../gate/generated";
import { featureTerms } from "../gate/requests";
import { latestSource, targetOf } from "../gate/source";
import { inGateTurn } from "../gate/turn";
import { keepReceipt } from "../receipts/notes";
import type { Effect, EffectContext } from "./effect";
import { receiptOfRun } from "./landing";

/** The feature with the source's latest commit merged in, or why that takes the owner. */
async function caughtUp(
  { tip, source: known }: Started<"final_gate">,
  source: string,
  context: EffectContext,
): Promise<{ head: string } | { conflict: string }> {
  const { repo } = context.workspace;
  const { source_branch, integration_branch } = context.store.state.start;
  if (!(await repo.isAncestor(known, source)) && (await repo.isAncestor(known, tip))) {
    const rebase = `git rebase --onto ${source_branch} ${known.slice(0, 12)} ${integration_branch}`;
    return {
      conflict: `${source_branch} was rewritten, and landing would bring back what it dropped. Run \`${rebase}\`, then resume.`,
    };
  }
  if (await repo.isAncestor(source, tip)) return { head: tip };
  const merged = await mergeRegenerating(source, tip, context);
  if (!merged.clean) {
    const files = merged.conflicts.join(", ");
    return {
      conflict: `${source_branch} has moved, and conflicts with the feature in ${files}. Merge it into ${integration_branch} by hand, then resume.`,
    };
  }
  const message = `Merge ${source_branch} into ${integration_branch}`;
  return { head: await repo.commit({ tree: merged.tree, parents: [tip, source], message, time: context.time }) };
}

/** The merge gate brings in the latest source, for all that are ready at once. Only a feature that it refused is caught up here. */
async function leavesSourceToQueue(
  { tip, source }: Started<"final_gate">,
  latest: string,
  context: EffectContext,
): Promise<boolean> {
  const { state, repo } = context.store;
  const willQueue = context.observer.mergeQueue && state.settings.land === "merge" && state.landingRaces === 0;
  return Boolean(willQueue) && (await repo.mergeBase(tip, latest)) === source;
}

async function judge(tip: string, base: string, head: string, context: EffectContext): Promise<Verdict> {
  const { store, workspace, signal, observer } = context;
  const request = { ...featureTerms(store.state, await store.plan()), base, head, signal };
  // The gate of its last chunk has seen this tree.
  if (head === tip && store.state.landingRaces === 0) return context.floor.judge(request);
  const bench = await observer.mergeQueue?.benchFor(context);
  if (bench) await workspace.repo.export(head, [tip, base]);
  return inGateTurn(() => (bench ?? context).floor.judge(request), signal, observer.onNotice);
}

/** Judges the very tree that would land, against the source as it is now. */
async function gateAgainstSource(start: Started<"final_gate">, context: EffectContext): Promise<Outcome<"final_gate">> {
  const { repo, state } = context.store;
  const unchanged = { source: start.source, tip: start.tip };
  const latest = await latestSource(targetOf(repo, state.start.source_branch, context.config, state.settings.land));
  if ("obstacle" in latest) return { ...unchanged, ...latest };
  const source = (await leavesSourceToQueue(start, latest.commit, context)) ? start.source : latest.commit;
  const feature = await caughtUp(start, source, context);
  if ("conflict" in feature) return { ...unchanged, ...feature };
  const verdict = abridged(await judge(start.tip, source, feature.head, context));
  const obstacle = await moveFeature(context, start.tip, feature.head);
  if (obstacle) return { ...unchanged, obstacle };
  // The owner lands this one, so no later step leaves its receipt.
  if (verdict.passed && state.settings.land === "branch")
    await keepReceipt(repo, await receiptOfRun({ source, commit: feature.head }, verdict, context));
  return { source, tip: feature.head, verdict };
}

export const finalGate: Effect<"final_gate"> = {
  async perform(start, context) {
    const { store, observer, landingTurn, signal } = context;
    // The merge gate takes the turn for the runs that it lands.
    if (store.state.settings.land === "merge" && !observer.mergeQueue)
      await landingTurn.take(signal, observer.onNotice);
    let outcome: Outcome<"final_gate"> | undefined;
    try {
      outcome = await gateAgainstSource(start, context);
      return outcome;
    } finally {
      if (!outcome?.verdict?.passed) landingTurn.release();
    }
  },
};
