export { findProgram } from "./find-program";
export { claimFolder, type Lock, lockHolder, tryLock, withLock } from "./lock";
export { type CommandOptions, type CommandResult, runCommand } from "./run-command";
export { probeSandbox, type SandboxProbe } from "./sandbox/probe";
export type { Sandbox } from "./sandbox/rules";
export { endAbandoned, openScope, type ProcessScope } from "./scope";
export { type Environment, endTagged, withTag } from "./tree";
