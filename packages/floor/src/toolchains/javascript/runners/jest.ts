import { builtinModules } from "node:module";
import type { BuiltInTool } from "../../../registry/built-in-toolchain";
import { inNode, NODE_EXTENSIONS } from "../../shared/in-node";
import reporter from "../hooks/jest.cjs?raw";
import leaveOut from "../hooks/jest-leave-out.cjs?raw";
import sequencer from "../hooks/jest-only.cjs?raw";
import onStart from "../hooks/jest-start.cjs?raw";
import tracer from "../hooks/trace/jest.cjs?raw";
import { V8_TRACE } from "../trace-files";

/** The test files of one worker share Node's own modules, and some of its objects. */
const SHARED_BY_FILES = new RegExp(
  `["'\`](node:|(${builtinModules.join("|")})["'\`])|\\b(Buffer|URL|performance|std(out|err)|prototype)\\b`,
);

export const jest: BuiltInTool = inNode({
  name: "jest",
  extensions: NODE_EXTENSIONS,
  loadsFilesApart: true,
  isolatesFiles: { leaksFrom: SHARED_BY_FILES },
  files: { "jest.cjs": reporter, "jest-only.cjs": sequencer, "jest-leave-out.cjs": leaveOut },
  script: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.[cm]?js$/,
  onStart,
  leavesOut: { interpreter: /^node$/ },
  trace: { files: { ...V8_TRACE, "trace/jest.cjs": tracer } },
});
