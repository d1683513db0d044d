// For Pawl's other packages. What is here and not in index.ts can change in any release.

export { findCycles } from "./graph/cycles";
export { chunkFingerprint, diffGraphs } from "./graph/diff";
export { remainingPathLengths, withDependents } from "./graph/order";
export * from "./index";
export { acceptanceSchema, chunkSchema, requirementSchema, TIERS } from "./schema";
export { describeIssues } from "./validate/describe-issues";
export { nearest } from "./validate/nearest";
export { pathFault } from "./validate/paths";
