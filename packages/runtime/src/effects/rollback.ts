import type { Outcome } from "@pawl/core";
import { moveFeature, preserve } from "../gate/branches";
import { chunkMergeMessage, chunkMessage } from "../gate/messages";
import { chunkOf } from "../gate/requests";
import type { Effect } from "./effect";

/** Rebuilds the feature from the kept chunks. No branch moves until all of them have applied. */
export const rollback: Effect<"rollback"> = {
  async perform({ tip, onto, keep, backup }, context) {
    const { store, workspace, time } = context;
    const { repo } = workspace;
    const plan = await store.plan();
    const replayed: Outcome<"rollback">["replayed"] = [];
    let base = onto;
    for (const change of keep) {
      const chunk = chunkOf(plan, change.chunk);
      const applied = await repo.replay(change, base);
      if (!applied.clean) return { tip, replayed: [], conflict: { chunk: chunk.id, files: applied.conflicts } };
      const { tree } = applied;
      const commit = await repo.commit({ tree, parents: [base], message: chunkMessage(store.slug, chunk), time });
      const head = await repo.commit({ tree, parents: [base, commit], message: chunkMergeMessage(chunk), time });
      replayed.push({ chunk: chunk.id, base, head });
      base = head;
    }
    await preserve(context, backup, tip);
    const obstacle = await moveFeature(context, tip, base);
    return obstacle ? { tip, replayed: [], obstacle } : { tip: base, replayed };
  },
};
