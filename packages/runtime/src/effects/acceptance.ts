import { acceptanceChecks } from "../gate/requests";
import type { Effect } from "./effect";

export const acceptance: Effect<"acceptance"> = {
  async perform({ commit }, { store, floor, signal }) {
    return { findings: await floor.runPlannedChecks(commit, acceptanceChecks(await store.plan()), { signal }) };
  },
};
