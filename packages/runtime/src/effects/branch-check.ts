import { PawlError } from "../errors";
import { moveFeature } from "../gate/branches";
import type { Effect } from "./effect";

/** Makes the feature branch, or finds where the owner has moved it. */
export const branchCheck: Effect<"branch_check"> = {
  async perform({ tip }, context) {
    const { repo, state } = context.store;
    const found = await repo.branchTip(state.start.integration_branch);
    const first = (tip === state.start.source_commit && state.start.batch?.pins) || tip;
    const obstacle = found ? undefined : await moveFeature(context, undefined, first);
    if (obstacle) throw new PawlError("git_error", obstacle);
    return { tip: found ?? first };
  },
};
