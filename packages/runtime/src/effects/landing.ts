import { findLanding, land } from "../gate/land";
import { landingMessage } from "../gate/messages";
import type { Effect } from "./effect";

export const landing: Effect<"landing"> = {
  async perform({ source, commit }, { store: { state }, config, workspace, time, signal }) {
    signal.throwIfAborted();
    const squash = config.land?.squash ?? false;
    const result = await land(workspace.repo, {
      branch: state.start.source_branch,
      source,
      gated: commit,
      squash,
      message: landingMessage(state, config),
      time,
    });
    if (result.outcome === "landed") return { landed: result.commit };
    return { obstacle: result.outcome === "obstructed" ? result.reason : undefined };
  },

  // If it did not land, the config or a branch may have changed since, so the feature is gated again.
  async reconcile({ source, commit }, { store, workspace }) {
    return {
      landed: await findLanding(workspace.repo, { branch: store.state.start.source_branch, source, gated: commit }),
    };
  },
};
