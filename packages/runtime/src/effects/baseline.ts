import type { Effect } from "./effect";

export const baseline: Effect<"baseline"> = {
  perform: ({ commit }, { floor, signal }) => floor.baseline(commit, { signal }),
};
