export { decide, shouldAbort } from "./decide/decide";
export { type EffectKind, type EffectStart, kindOf, type Outcome, type Started } from "./events/effects";
export { type EventOf, RUN_FORMAT, type RunEvent, runEventSchema } from "./events/run-event";
export {
  type AgentName,
  type Fault,
  type PlanOutline,
  type Review,
  review as reviewSchema,
  type Settings,
} from "./events/values";
export { evolve } from "./evolve/evolve";
export { type Judge, type Sifted, sift } from "./gate/sift";
export { type ChunkReport, type RunReport, type RunStatus, reportOf } from "./report/report";
export { effectiveVerdict, firstOf } from "./state/findings";
export { activeEffects, type OpenEffect, type RunState } from "./state/run-state";
