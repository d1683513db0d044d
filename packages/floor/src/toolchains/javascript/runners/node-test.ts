import type { BuiltInTool } from "../../../registry/built-in-toolchain";
import { inNode, NODE_EXTENSIONS } from "../../shared/in-node";
import reporter from "../hooks/node-test.cjs?raw";
import shim from "../hooks/node-test.sh?raw";
import exitWatch from "../hooks/node-test-exit.cjs?raw";
import leaveOut from "../hooks/node-test-leave-out.cjs?raw";
import narrow from "../hooks/node-test-only.cjs?raw";
import onStart from "../hooks/node-test-start.cjs?raw";
import { V8_TRACE } from "../trace-files";

/** With no flag, and no shell code but globs and quotes. */
const BARE_COMMAND = /^node --test((?: +(["']?)(?:\.\/)?\w[\w./*-]*\2)*)$/;
/** What any version of Node looks for in a folder. */
const FOUND_BY_NAME = /((^|\/)test(\/.*|-[^/]*)?|[._-]test)\.[cm]?[jt]s$/i;

function filesOfCommand(command: string, folder: string): ((file: string) => boolean) | undefined {
  const given = BARE_COMMAND.exec(command)?.[1];
  if (given === undefined || /\.\.|node_modules|[\w*]\/\.?\//.test(given)) return undefined;
  // Node 20 runs every file of a folder of that name, even of the one that it starts in.
  if (folder.endsWith("/test")) return undefined;
  const patterns = (given.match(/\w[^\s"']*/g) ?? []).map((pattern) => pattern.split("*"));
  if (patterns.length === 0) return (file) => FOUND_BY_NAME.test(file);
  // A glob may also match a folder, which Node then searches.
  return (file) =>
    patterns.some(
      ([start = "", ...rest]) =>
        file.startsWith(start) && (file.endsWith(rest.at(-1) ?? "") || FOUND_BY_NAME.test(file)),
    );
}

export const nodeTest: BuiltInTool = inNode({
  name: "node-test",
  extensions: NODE_EXTENSIONS,
  loadsFilesApart: true,
  shims: { node: shim },
  files: {
    "node-test.cjs": reporter,
    "node-test-exit.cjs": exitWatch,
    "node-test-only.cjs": narrow,
    "node-test-leave-out.cjs": leaveOut,
  },
  script: /^/,
  onStart,
  leavesOut: { interpreter: /^node$/, neverSearched: /(^|\/)node_modules$/, filesOfCommand },
  trace: { files: V8_TRACE },
});
