export { makePlan } from "./make-plan";
export type { PlannerCall, PlanningRequest, PlanningResult, PlanningTools } from "./request";
