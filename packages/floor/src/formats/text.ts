import type { Verdict } from "../contract/verdict";
import { statesCause } from "../reports/cause";
import type { Entries, Entry } from "./changes";
import { factsOf, harmless, headline, oneLine, placeOf, testSummary } from "./wording";

export type Paint = (style: "red" | "yellow" | "green" | "dim", text: string) => string;

const LABEL_WIDTH = 12;
const LONGEST_FACT = 14;

function shortened(text: string): string[] {
  const lines = text.split("\n").map((line) => (line.length > 2000 ? `${line.slice(0, 2000)}…` : line));
  if (lines.length <= LONGEST_FACT + 1) return lines;
  // The end, the first errors and differing lines wherever they are, and as much of the start as then fits.
  const places = [...lines.keys()];
  const errors = places.filter((at) => statesCause(lines[at] ?? "")).slice(0, 4);
  const differences = places.filter((at) => /^E?\s*[+-](?![+-])/.test(lines[at] ?? "")).slice(0, 6);
  const kept = [...new Set([...places.slice(-4), ...errors, ...differences, ...places])]
    .slice(0, LONGEST_FACT)
    .sort((a, b) => a - b);
  return kept.flatMap((at, index) => {
    const from = (kept[index - 1] ?? -1) + 1;
    return at - from > 1 ? [`… ${at - from} more lines`, ...lines.slice(at, at + 1)] : lines.slice(from, at + 1);
  });
}

// Quoted lines sit behind a bar, so that none can pass for a finding of its own, nor for a command to a CI runner.
function entryText(finding: Entry, paint: Paint): string {
  const mark = finding.severity === "block" ? paint("red", "BLOCK") : paint("yellow", "warn");
  const facts = factsOf(finding).flatMap(([label, text]) =>
    (finding.allow === text ? text.split("\n") : shortened(text)).map(
      (line, index) => `${paint("dim", (index === 0 ? `${label}:` : "").padEnd(LABEL_WIDTH))}${line}`,
    ),
  );
  const lines = [...harmless(finding.message).split("\n"), ...facts];
  const heading = [mark, finding.kind ?? finding.rule, oneLine(placeOf(finding) ?? "")].filter(Boolean).join("  ");
  return [heading, ...lines.map((line) => `  ${paint("dim", "|")} ${line}`.trimEnd())].join("\n");
}

export function asText(
  verdict: Verdict,
  { findings, changes, next }: Entries,
  notes: readonly string[],
  paint: Paint = (_, text) => text,
): string {
  const remarks = [
    ...(verdict.selection?.reasons ?? []).map((reason) => `Tests chosen: ${reason}`),
    ...verdict.not_checked.map((gap) => `Not checked: ${gap}`),
    ...notes.map((note) => `Note: ${note}`),
  ].map(oneLine);
  return [
    ...findings.map((finding) => entryText(finding, paint)),
    changes.length > 0 && "Changes to old tests:",
    ...changes.map((change) => entryText(change, paint)),
    next.map(oneLine).join("\n"),
    remarks.join("\n"),
    `${paint(verdict.passed ? "green" : "red", headline(verdict))} ${testSummary(verdict)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
