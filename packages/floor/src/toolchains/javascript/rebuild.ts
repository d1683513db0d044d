// The part of a plain install that builds the project itself.

import path from "node:path";
import { textOf } from "../../files/file-walk";
import { readManifest } from "./scripts";

const PLAIN_INSTALL = /^(npm|pnpm) (ci|install|i)( --[\w=-]+)*$/;
/** An install runs these too, and they often alter the installed packages. */
const INSTALL_SCRIPTS = ["install", "postinstall", "prepublish"];

/** Nothing for a workspace, whose members have scripts of their own. */
export function rebuild(setup: string, dir: string, tracked: readonly string[]): string | undefined {
  const manager = PLAIN_INSTALL.exec(setup)?.[1];
  const { scripts = {}, workspaces } = readManifest(textOf(path.join(dir, "package.json"))) ?? {};
  if (!manager || setup.includes("ignore-scripts") || workspaces || tracked.includes("pnpm-workspace.yaml"))
    return undefined;
  return "prepare" in scripts && !INSTALL_SCRIPTS.some((name) => name in scripts)
    ? `${manager} run prepare`
    : undefined;
}
