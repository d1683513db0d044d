import type { Harness } from "../contract/harness";
import { command } from "./command";

export const BUILT_IN: readonly Harness[] = [command];
