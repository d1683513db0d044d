import type { Tool } from "../hooks/tool";
import type { Report } from "../reports/report";
import { type Chunks, eachLine } from "../reports/text";

const HOOK = `
const pretty = process.argv.indexOf("--pretty");
if (pretty > 0) process.argv.splice(pretty, ["true", "false"].includes(process.argv[pretty + 1]) ? 2 : 1);
pawl.editArguments({ drop: /^(--watch|-w)$/, add: ["--pretty", "false"] });
pawl.capture("tsc");
`;

function read(output: Chunks, report: Report): Promise<void> {
  return eachLine(output, (text) => {
    const [, file, line, rule, message = ""] =
      /^(?:(\S.*?)\((\d+),\d+\): )?error (TS\d+): (.*)/.exec(text.slice(0, 4000)) ?? [];
    // An error with no place, such as a missing tsconfig.json, means that nothing was checked: the exit status speaks for it.
    if (rule && file) report.addDiagnostic({ tool: "tsc", rule, file, line: Number(line), message });
  });
}

export const tsc: Tool = {
  name: "tsc",
  node: { script: /\/(typescript\/bin\/tsc|vue-tsc\/bin\/vue-tsc\.js)$/, hook: HOOK },
  read,
};
