import type { Tool } from "../hooks/tool";
import type { Report } from "../reports/report";
import { type Chunks, eachLine } from "../reports/text";

// Of Biome's reporters, the one for GitHub has kept its form since version 1.8.
const HOOK = `
if (["check", "lint", "ci", "format"].includes(process.argv[2])) {
  pawl.editArguments({ dropWithValue: /^--(reporter|max-diagnostics)$/, add: ["--reporter=github", "--max-diagnostics=65535"] });
  pawl.capture("biome");
}
`;

const ANNOTATION = /^::(?:error|warning) title=([^,]*),file=(.*?),line=(\d+),[\w=,]*::(.*)/;

function unescaped(text: string): string {
  return text.replace(/%(25|0A|0D|3A|2C)/g, decodeURIComponent);
}

function read(output: Chunks, report: Report): Promise<void> {
  return eachLine(output, (text) => {
    const [, rule, file = "", line, message = ""] = ANNOTATION.exec(text.slice(0, 4000)) ?? [];
    if (rule === undefined) return;
    // A formatting diagnostic is about the whole file.
    const place = { file: unescaped(file), ...(rule !== "format" && { line: Number(line) }) };
    report.addDiagnostic({ tool: "biome", rule, ...place, message: unescaped(message) });
  });
}

export const biome: Tool = { name: "biome", node: { script: /\/biome\/bin\/biome$/, hook: HOOK }, read };
