import { PawlError } from "../errors";
import { moveFeature } from "../gate/branches";
import type { Effect } from "./effect";

/** Makes the feature branch, or finds where the owner has moved it. */
export const branchCheck: Effect<"branch_check"> = {
  async perform({ tip }, context) {
    const { repo, state } = context.store;
    const found = await repo.branchTip(state.start.integration_branch);
    const obstacle = found ? undefined : await moveFeature(context, undefined, tip);
    if (obstacle) throw new PawlError("git_error", obstacle);
    return { tip: found ?? tip };
  },
};
