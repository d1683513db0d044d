import type { VerdictFormat } from "@pawl/floor";
import type { CheckOptions, CheckPreview } from "@pawl/runtime";
import { type Command, Option } from "commander";
import { action } from "../action";
import { confirmOnTerminal } from "../confirm";
import { addAllowanceFlags, repeated, wholeNumber } from "../flags";
import { EXIT } from "../output/exit-codes";
import { oneLine, printProgress, styled, table } from "../output/print";
import { counted, short } from "../output/units";

interface Flags extends CheckOptions {
  dryRun?: boolean;
  format: VerdictFormat;
}

const FORMATS: VerdictFormat[] = ["text", "markdown", "sarif", "github"];

function previewText({ base, head, setup, checks, detected, changed_files }: CheckPreview): string {
  const rows = [
    ...(setup ? [["setup", "", setup]] : []),
    ...checks.map(({ name, kind, run = "(hidden)", cwd, applies }) => [
      name,
      kind,
      `${run}${cwd === "." ? "" : ` (in ${cwd})`}${applies ? "" : " (skipped: none of its paths changed)"}`,
    ]),
  ].map((row) => row.map((cell) => oneLine(cell, Number.POSITIVE_INFINITY)));
  const change = `${counted(changed_files.length, "file")} changed from ${short(base)} to ${short(head)}.`;
  if (checks.length === 0) return `${change} No check is set or detected; set \`checks.test\` in pawl.yaml.`;
  return `${change} Pawl would run these ${detected ? "detected " : ""}commands:\n\n${table(rows, "  ")}`;
}

export function checkCommand(program: Command): void {
  const command = program
    .command("check")
    .description("judge a change by the floor alone, with no agent")
    .option("--base <ref>", "judge from the merge base with this (default: the default branch)")
    .option("--head <ref>", "what to judge (default: the working tree)")
    .option("--scope <glob>", "the files that may change (default: any); repeatable", repeated)
    .option("--file-scope-slack <n>", "files that may change outside the scope (default: 0)", wholeNumber())
    .option("--strict", "also block suppressions without a reason, and lint rules turned off")
    .option("--dry-run", "list what would run")
    .addOption(new Option("--format <format>", "how to print the verdict").choices(FORMATS).default("text"));
  addAllowanceFlags(command).action(
    action<Flags>(async ({ flags, runtime, signal }) => {
      const onNotice = (text: string): void => printProgress(oneLine(text));
      const options = { ...flags, signal, onNotice, confirm: confirmOnTerminal(signal) };
      if (flags.dryRun) {
        const preview = await runtime.previewCheck(options);
        return { json: preview, text: previewText(preview) };
      }
      const report = await runtime.check(options);
      const { formatVerdict } = await import("@pawl/floor");
      const text = formatVerdict(report, flags.format, { paint: styled });
      return { json: report, text, exitCode: report.passed ? EXIT.done : EXIT.failed };
    }),
  );
}
