export { type Backlog, type Card, parseBacklog } from "./backlog/backlog";
export { linkBatches } from "./backlog/validate";
export { type Batch, type Checkpoint, type Note, type Progress, type ProjectEvent, projectEventSchema } from "./events";
export { emptyLedger, evolveLedger, type Ledger, type Row } from "./ledger";
export { nextBatch, type PickRules } from "./pick";
export { renderViews } from "./views/views";
