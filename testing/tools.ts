// Outside programs that some tests drive. The scripts in .ci/install put them in one folder.
import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";

export const toolsDir = process.env.PAWL_TEST_TOOLS ?? path.join(os.homedir(), ".cache", "pawl-test-tools");

/** `PATH` with the installed tools' `bin` in front. */
export const toolsPath = `${path.join(toolsDir, "bin")}${path.delimiter}${process.env.PATH}`;

/** For `test.skipIf`: whether the shell command `probe` fails. Under `.ci/run` nothing skips, so a missing tool fails its tests. */
export function lacks(probe: string): boolean {
  if (process.env.PAWL_TEST_TOOLS_REQUIRED) return false;
  return spawnSync("sh", ["-c", probe], { stdio: "ignore", env: { ...process.env, PATH: toolsPath } }).status !== 0;
}
