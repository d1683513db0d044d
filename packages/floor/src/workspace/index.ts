export { type Checkout, SetupError } from "./checkout";
export { type WorkspaceConfig, workspaceConfigShape } from "./config";
export { detectSetup } from "./detect-setup";
export { stateDirOf, stateHome } from "./places";
export { Workspace, type WorkspaceOptions } from "./workspace";
