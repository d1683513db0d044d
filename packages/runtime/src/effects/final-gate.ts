import type { Started } from "@pawl/core";
import { moveFeature } from "../gate/branches";
import { abridged } from "../gate/gate";
import { featureTerms } from "../gate/requests";
import type { Effect, EffectContext } from "./effect";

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
  const merged = await repo.merge(tip, source);
  if (!merged.clean) {
    const files = merged.conflicts.join(", ");
    return {
      conflict: `${source_branch} has moved, and conflicts with the feature in ${files}. Merge it into ${integration_branch} by hand, then resume.`,
    };
  }
  const message = `Merge ${source_branch} into ${integration_branch}`;
  return { head: await repo.commit({ tree: merged.tree, parents: [tip, source], message, time: context.time }) };
}

/** Judges the very tree that would land, against the source as it is now. */
export const finalGate: Effect<"final_gate"> = {
  async perform(start, context) {
    const { store, floor, signal } = context;
    const unchanged = { source: start.source, tip: start.tip };
    const source = await store.repo.branchTip(store.state.start.source_branch);
    if (!source)
      return {
        ...unchanged,
        obstacle: `The branch ${store.state.start.source_branch} is gone. Restore it, then resume.`,
      };
    const feature = await caughtUp(start, source, context);
    if ("conflict" in feature) return { ...unchanged, ...feature };
    const verdict = await floor.judge({
      ...featureTerms(store.state, await store.plan()),
      base: source,
      head: feature.head,
      signal,
    });
    const obstacle = await moveFeature(context, start.tip, feature.head);
    return obstacle ? { ...unchanged, obstacle } : { source, tip: feature.head, verdict: abridged(verdict) };
  },
};
