export { type RunEvent, runEventSchema } from "./events/run-event";
export { evolve } from "./evolve/evolve";
export { type ChunkReport, type RunReport, type RunStatus, reportOf } from "./report/report";
export type { RunState } from "./state/run-state";
