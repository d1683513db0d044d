// The part of a plain install that builds the project itself.

import path from "node:path";
import { textOf } from "../../files/file-walk";
import { readManifest } from "./scripts";

const PLAIN_INSTALL = /^(npm|pnpm) (ci|install|i)( --[\w=-]+)*$/;
/** In the order in which an install runs them. */
const REPEATED = ["postinstall", "prepare"];
/** With any of these, `run` would not do what an install does. */
const OTHERS = ["install", "prepublish", "preprepare", "postprepare", "prepostinstall", "postpostinstall"];

/** Nothing for a workspace, whose members have scripts of their own. */
export function rebuild(setup: string, dir: string, tracked: readonly string[]): string | undefined {
  const manager = PLAIN_INSTALL.exec(setup)?.[1];
  const manifest = readManifest(textOf(path.join(dir, "package.json")));
  const { scripts = {}, workspaces } = manifest ?? {};
  if (!manager || setup.includes("ignore-scripts") || workspaces || tracked.includes("pnpm-workspace.yaml"))
    return undefined;
  if (OTHERS.some((name) => name in scripts)) return undefined;
  return REPEATED.flatMap((name) => (name in scripts ? `${manager} run ${name}` : [])).join(" && ") || undefined;
}
