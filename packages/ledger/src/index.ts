export { type Backlog, type Card, parseBacklog } from "./backlog/backlog";
export { type DesignDecision, parseDesign } from "./backlog/design";
export { linkBatches } from "./backlog/validate";
export {
  DEFAULT_TEMPLATES,
  fixBrief,
  implementBrief,
  intentWithAcceptance,
  type TemplateName,
  templateFaults,
} from "./briefs";
export {
  type Batch,
  type Checkpoint,
  LEDGER_FORMAT,
  NOTE_KINDS,
  type Note,
  type Progress,
  type ProjectEvent,
  projectEventSchema,
} from "./events";
export { emptyLedger, evolveLedger, type Ledger, NOT_STARTED, type Row } from "./ledger";
export { finishedPhases, holdOn, inPickOrder, nextBatch, type PickRules, phasesOf } from "./pick";
export { markdownTable, markdownText } from "./views/markdown";
export { renderCheckpoint, renderViews } from "./views/views";
