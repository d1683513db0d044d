export { PLAN_LIMITS } from "./limits";
export { parsePlan } from "./parse";
export { renderPlan } from "./render/render";
export {
  type Acceptance,
  type Chunk,
  type ChunkCheck,
  type Plan,
  planJsonSchema,
  type Requirement,
  type Tier,
  type VerificationTarget,
} from "./schema";
export { type PlanResult, validatePlan } from "./validate/validate";
