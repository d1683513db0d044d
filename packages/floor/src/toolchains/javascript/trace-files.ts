import { TRACE_PARTS } from "../shared/trace-files";
import command from "./hooks/trace/command.cjs?raw";
import compiled from "./hooks/trace/compiled.cjs?raw";
import effects from "./hooks/trace/effects.cjs?raw";
import environment from "./hooks/trace/environment.cjs?raw";
import scripts from "./hooks/trace/scripts.cjs?raw";
import start from "./hooks/trace/start.cjs?raw";
import tracer from "./hooks/trace/tracer.cjs?raw";

/** The hooks that trace any runner on Node, with V8's coverage. */
export const V8_TRACE = {
  ...TRACE_PARTS,
  "trace/command.cjs": command,
  "trace/compiled.cjs": compiled,
  "trace/effects.cjs": effects,
  "trace/environment.cjs": environment,
  "trace/scripts.cjs": scripts,
  "trace/start.cjs": start,
  "trace/tracer.cjs": tracer,
};
