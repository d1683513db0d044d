export { type Lock, lockHolder, tryLock, withLock } from "./lock";
export { type CommandOptions, type CommandResult, runCommand } from "./run-command";
export { type Environment, endTagged, withTag } from "./tree";
