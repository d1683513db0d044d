export { findCycles } from "./graph/cycles";
export { chunkFingerprint, diffGraphs } from "./graph/diff";
export { remainingPathLengths, withDependents } from "./graph/order";
export { PLAN_LIMITS } from "./limits";
export { parsePlan } from "./parse";
export { renderPlan } from "./render/render";
export {
  type Acceptance,
  acceptanceSchema,
  type Chunk,
  type ChunkCheck,
  chunkSchema,
  type Plan,
  planJsonSchema,
  type Requirement,
  requirementSchema,
  TIERS,
  type Tier,
  type VerificationTarget,
} from "./schema";
export { describeIssues } from "./validate/describe-issues";
export { nearest } from "./validate/nearest";
export { pathFault } from "./validate/paths";
export { type PlanResult, validatePlan } from "./validate/validate";
