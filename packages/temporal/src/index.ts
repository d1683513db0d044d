export { connect } from "./run/connect";
export { type WorkerOptions, type WorkerReport, work } from "./worker/work";
