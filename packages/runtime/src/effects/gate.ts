import type { Outcome, Started } from "@pawl/core/internal";
import { moveFeature } from "../gate/branches";
import { runGate } from "../gate/gate";
import { chunkMergeMessage, chunkMessage } from "../gate/messages";
import { chunkOf, chunkTerms } from "../gate/requests";
import type { Effect, EffectContext } from "./effect";

type Entry = Started<"gate">["candidates"][number];
type Result = Outcome<"gate">["results"][number];

/** Work that was not built on the feature, as after the owner rewrote it, brings its own change and no other history. */
async function rooted(
  entry: Entry,
  tip: string,
  { store, workspace: { repo }, time }: EffectContext,
): Promise<Entry | Result> {
  if (await repo.isAncestor(entry.base, tip)) return entry;
  const applied = await repo.replay(entry, tip);
  if (!applied.clean) return { chunk: entry.chunk, conflicts: applied.conflicts };
  const message = chunkMessage(store.slug, chunkOf(await store.plan(), entry.chunk));
  return { ...entry, base: tip, head: await repo.commit({ tree: applied.tree, parents: [tip], message, time }) };
}

async function perform({ tip, candidates }: Started<"gate">, context: EffectContext): Promise<Outcome<"gate">> {
  const plan = await context.store.plan();
  const prepared = await Promise.all(candidates.map((entry) => rooted(entry, tip, context)));
  const entries = prepared.flatMap((entry) => {
    if (!("head" in entry)) return [];
    const chunk = chunkOf(plan, entry.chunk);
    return {
      ...entry,
      message: chunkMergeMessage(chunk),
      terms: chunkTerms(context.store.state, chunk, entry.already_merged),
    };
  });
  const gated = await runGate(tip, entries, context);
  const obstacle = await moveFeature(context, tip, gated.tip);
  if (obstacle) return { tip, results: [], obstacle };
  const results = [...gated.results].map(([{ chunk }, result]): Result => {
    if (result.outcome === "conflict") return { chunk, conflicts: result.conflicts };
    const merged = result.outcome === "merged" ? { base: result.base, head: result.head } : undefined;
    return { chunk, merged, verdict: result.verdict };
  });
  return { tip: gated.tip, results: [...results, ...prepared.filter((entry) => !("head" in entry))] };
}

export const gate: Effect<"gate"> = {
  perform,

  // The merges come out the same, and the floor remembers what it saw. If the owner has moved the branch meanwhile,
  // that is no obstacle: a resume reads the branch next, and gates again from there.
  reconcile: async (start, context) => ({ ...(await perform(start, context)), obstacle: undefined }),
};
