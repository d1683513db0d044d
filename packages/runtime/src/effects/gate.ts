import { moveFeature } from "../gate/branches";
import { runGate } from "../gate/gate";
import { chunkMergeMessage } from "../gate/messages";
import { chunkOf, chunkTerms } from "../gate/requests";
import type { Effect } from "./effect";

/** Safe to repeat: the merges come out the same, and the floor remembers what it saw. */
export const gate: Effect<"gate"> = {
  async perform({ tip, candidates }, context) {
    const plan = await context.store.plan();
    const entries = candidates.map(({ chunk: id, base, head, already_merged }) => {
      const chunk = chunkOf(plan, id);
      return {
        id,
        base,
        head,
        message: chunkMergeMessage(chunk),
        terms: chunkTerms(context.store.state, chunk, already_merged),
      };
    });
    const gated = await runGate(tip, entries, context);
    const obstacle = await moveFeature(context, tip, gated.tip);
    if (obstacle) return { tip, results: [], obstacle };
    const results = [...gated.results].map(([{ id: chunk }, result]) => {
      if (result.outcome === "conflict") return { chunk, conflicts: result.conflicts };
      const merged = result.outcome === "merged" ? { base: result.base, head: result.head } : undefined;
      return { chunk, merged, verdict: result.verdict };
    });
    return { tip: gated.tip, results };
  },
};
