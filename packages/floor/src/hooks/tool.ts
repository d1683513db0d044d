import type { Report } from "../reports/report";
import type { Chunks } from "../reports/text";

/**
 * A test runner or a linter. The user's command runs as written, so a tool is met wherever that command starts it:
 * inside Node, in place of a program on `PATH`, or inside Python. It leaves its results in a file, which `read` parses.
 */
export interface Tool {
  name: string;
  /** The extensions of the files that can hold its tests. */
  extensions?: readonly string[];
  /** `hook` is the body of a function of `pawl` (see node.ts) and `script`, run when Node starts a matching script. */
  node?: { script: RegExp; hook: string };
  /** For each program, the shell code that stands in for it (see shell.ts). */
  shims?: Record<string, string>;
  /** Helper files, by their path in the hooks' folder. */
  files?: Record<string, string>;
  /** Shell code that runs before the user's command. */
  prelude?: string;
  read?(output: Chunks, report: Report): Promise<void>;
}
