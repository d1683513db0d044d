import type { Outcome, RunState, Started } from "@pawl/core/internal";
import { PawlError } from "../errors";
import { findLanding, type Landing, land } from "../gate/land";
import { landingMessage } from "../gate/messages";
import { featureTerms } from "../gate/requests";
import { fetchBranch, targetOf } from "../gate/source";
import type { MergeQueue } from "../merge-gate/queue";
import { pushReceipts } from "../receipts/notes";
import { makeReceipt, type Receipt, workOfRun } from "../receipts/receipt";
import type { Effect, EffectContext } from "./effect";

type Gated = Pick<Started<"landing">, "source" | "commit">;

export async function receiptOfRun(
  { source, commit }: Gated,
  verdict: NonNullable<RunState["featureFloor"]>,
  { store, workspace }: EffectContext,
): Promise<Receipt> {
  const { state } = store;
  return makeReceipt({
    tree: await workspace.repo.treeOf(commit),
    base: source,
    config: state.config,
    verdict,
    terms: featureTerms(state, await store.plan()),
    work: [workOfRun(state, commit, store.lastHash)],
  });
}

/** The landing of what the run's last gate passed. */
export async function landingOf(gated: Gated, context: EffectContext): Promise<Landing> {
  const { store, config, time, observer } = context;
  const { state } = store;
  if (!state.featureFloor) throw new PawlError("io_error", "The log has a landing with no gate before it.");
  return {
    target: targetOf(store.repo, state.start.source_branch, config, state.settings.land),
    receipt: await receiptOfRun(gated, state.featureFloor, context),
    merged: config.land?.squash ? undefined : gated.commit,
    message: landingMessage(state, config),
    time,
    onNotice: observer.onNotice,
  };
}

/** A refusal is not explained here: the final gate then meets the same source, and its verdict goes to the coder. */
async function landTogether(
  { source, commit }: Gated,
  queue: MergeQueue,
  context: EffectContext,
): Promise<Outcome<"landing">> {
  const { store, config, signal } = context;
  const { state } = store;
  const entry = {
    branch: state.start.integration_branch,
    head: commit,
    builtOn: source,
    name: store.slug,
    message: landingMessage(state, config),
    terms: featureTerms(state, await store.plan()),
    work: workOfRun(state, commit, store.lastHash),
  };
  const fate = await queue.submit(context, entry, signal);
  if (fate.outcome === "landed") return { landed: fate.commit, verdict: fate.verdict };
  return { obstacle: fate.outcome === "obstructed" ? fate.reason : undefined };
}

export const landing: Effect<"landing"> = {
  async perform(start, context) {
    const { mergeQueue } = context.observer;
    context.signal.throwIfAborted();
    // The owner has fast-forwarded the source to the feature.
    if (start.commit === start.source) return { landed: start.source };
    if (mergeQueue) return landTogether(start, mergeQueue, context);
    const result = await land(context.workspace.repo, await landingOf(start, context));
    context.landingTurn.release();
    if (result.outcome === "landed") return { landed: result.commit };
    return { obstacle: result.outcome === "obstructed" ? result.reason : undefined };
  },

  // If it did not land, the config or a branch may have changed since, so the feature is gated again.
  async reconcile({ source, commit }, { store: { repo, state }, config, observer }) {
    const target = targetOf(repo, state.start.source_branch, config);
    const { branch } = target;
    const find = async (tip: string | undefined): Promise<string | undefined> =>
      tip && findLanding(target, { since: source, tip, head: commit });
    const local = await repo.branchTip(branch);
    const landed = await find(local);
    if (landed) return { landed };
    const pushed = await find(await fetchBranch(target));
    if (pushed && local && (await repo.isAncestor(local, pushed)))
      await repo.advanceBranch({ branch, from: local, to: pushed, reason: `pawl: ${state.start.slug}` });
    if (pushed && target.remote) await pushReceipts(repo, target.remote, observer.onNotice);
    return { landed: pushed };
  },
};
