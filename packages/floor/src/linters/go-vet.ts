import type { Tool } from "../hooks/tool";
import type { Report } from "../reports/report";
import { type Chunks, eachLine } from "../reports/text";

const SHIM = `
if [ "$1" = -C ] && [ "$3" = vet ]; then cd "$2" || exit 1; shift 2; fi
if [ "$1" = vet ]; then
  pawl_capture go-vet go "$@"
  exit "$status"
fi
`;

function read(output: Chunks, report: Report): Promise<void> {
  return eachLine(output, (text) => {
    const [, file, line, message] = /^(?:vet: )?(\S.*?\.(?:go|s)):(\d+)(?::\d+)?: (.*)/.exec(text.slice(0, 4000)) ?? [];
    if (message) report.addDiagnostic({ tool: "go-vet", rule: "", file, line: Number(line), message });
  });
}

export const goVet: Tool = { name: "go-vet", shims: { go: SHIM }, read };
