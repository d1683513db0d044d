import type { BuiltInTool } from "../../../registry/built-in-toolchain";
import { inNode, NODE_EXTENSIONS } from "../../shared/in-node";
import tracer from "../hooks/trace/vitest.cjs?raw";
import reporter from "../hooks/vitest.mjs?raw";
import onStart from "../hooks/vitest-start.cjs?raw";
import { V8_TRACE } from "../trace-files";

export const vitest: BuiltInTool = inNode({
  name: "vitest",
  extensions: NODE_EXTENSIONS,
  loadsFilesApart: true,
  isolatesFiles: {},
  files: { "vitest.mjs": reporter },
  script: /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/,
  onStart,
  leavesOut: { interpreter: /^node$/, tracesEveryImport: true },
  trace: { files: { ...V8_TRACE, "trace/vitest.cjs": tracer } },
});
