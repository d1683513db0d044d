import type { Command } from "commander";
import { action } from "../action";
import { oneLine, table } from "../output/print";

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("write pawl.yaml from what the repository shows")
    .option("--force", "replace an existing file")
    .action(
      action<{ force?: boolean }>(async ({ flags, runtime }) => {
        const report = await runtime.init(flags);
        const checks = Object.entries(report.checks).map(([name, check]) => [
          name,
          typeof check === "string" ? check : check.run,
        ]);
        const rows = [
          ...(report.setup ? [["setup", report.setup]] : []),
          ...(checks.length > 0 ? checks : [["test", "none found: name yours in the file"]]),
          ["agent", report.agent],
        ];
        const found = table(
          rows.map((row) => row.map((cell) => oneLine(cell))),
          "  ",
        );
        return {
          json: report,
          text: `Wrote ${oneLine(report.file)}\n\n${found}\n\nRead it and commit it. Next: pawl doctor`,
        };
      }),
    );
}
