export { type CommandOptions, type CommandResult, runCommand } from "./run-command";
export { probeSandbox, type SandboxProbe } from "./sandbox/probe";
export type { Sandbox } from "./sandbox/rules";
export type { Environment } from "./tree";
