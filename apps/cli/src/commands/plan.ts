import { addAbortSignal } from "node:stream";
import type { Command } from "commander";
import { action } from "../action";
import { confirmOnTerminal } from "../confirm";
import { addLimitFlags, limitsOf, repeated } from "../flags";
import { clean, oneLine, printProgress } from "../output/print";
import { counted } from "../output/units";

export function planCommand(program: Command): void {
  const plan = program
    .command("plan")
    .description("make or check a plan, and build nothing")
    .argument("<intent>", "what to build: text, a file, @file, or - for stdin")
    .option("--files <glob>", "where the planner should stay; repeatable", repeated)
    .option("--source-branch <name>", "plan against this branch (default: the current one)");
  addLimitFlags(plan, ["max_cost_usd", "max_total_tokens", "max_processes", "chunk_timeout_secs"]).action(
    action<{ files?: string[]; sourceBranch?: string }>(async ({ args: [argument = ""], flags, runtime, signal }) => {
      const intent = await runtime.readIntent(argument, () => addAbortSignal(signal, process.stdin));
      const onNotice = (text: string): void => printProgress(clean(text));
      const made = await runtime.plan({
        ...flags,
        intent,
        limits: limitsOf(flags),
        confirm: confirmOnTerminal(signal),
        signal,
        onNotice,
      });
      return { json: made, text: clean((await import("@pawl/plan")).renderPlan(made, "text")) };
    }),
  );

  plan
    .command("validate")
    .description("check a plan file, and name all of its faults")
    .argument("<file>")
    .action(
      action(async ({ args: [file = ""], runtime }) => {
        const { chunks } = await runtime.readPlan(file);
        return {
          json: { valid: true, chunk_count: chunks.length },
          text: `${oneLine(file)} is a valid plan of ${counted(chunks.length, "chunk")}.`,
        };
      }),
    );
}
