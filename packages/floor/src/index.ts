export type { Allowances, Baseline, CommitRange, Description, JudgeRequest, PlannedCheck } from "./api";
export { type FloorConfig, floorConfigShape, resolveChecks } from "./config/config";
export { matcher } from "./config/globs";
export { detectChecks } from "./detect/detect";
export { Floor, type FloorOptions } from "./floor";
export { type FormatOptions, formatVerdict, type VerdictFormat } from "./formats/formats";
export { AllowanceError, parseAllowances } from "./rules/allowances";
export { isTestSide } from "./syntax/roles";
export { type Finding, findingSchema, type TestCounts, type Verdict, verdictSchema } from "./verdict";
export {
  type Checkout,
  detectSetup,
  SetupError,
  stateDirOf,
  stateHome,
  Workspace,
  type WorkspaceOptions,
} from "./workspace";
