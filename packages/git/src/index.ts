export { GitError, withoutGitVariables } from "./command";
export { Exchange } from "./exchange";
export type { AdvanceResult } from "./fast-forward";
export type { FileChange, History, TreeEntry } from "./history";
export { checkoutObstacles } from "./obstacles";
export { type FileEdit, type MergeResult, PrivateRepository } from "./private-repository";
export type { Remote } from "./remote";
export { Repository } from "./repository";
export type { Worktree } from "./worktree";
