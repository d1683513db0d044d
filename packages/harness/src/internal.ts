// For Pawl's other packages. What is here and not in index.ts can change in any release.

export { shellQuote } from "@pawl/process/internal";
export { agentEnvironment } from "./call/launch";
export * from "./index";
export { type AgentDescription, describeAgent, installedHarnesses } from "./registry/describe";
export { agentProblems } from "./registry/problems";
