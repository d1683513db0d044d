import path from "node:path";
import { z } from "zod";
import { glob, insideRepository } from "./paths";
import { workspaceConfigShape } from "./workspace";

const command = z.string().trim().min(1);

const checkSchema = z
  .strictObject({
    run: command.describe("A shell command."),
    kind: z
      .enum(["test", "lint", "exit"])
      .optional()
      .describe("Judge it by its tests, its diagnostics or its exit status. Default: as its name or `format` implies."),
    cwd: insideRepository.optional().describe("The folder to run it in."),
    paths: z.array(glob).min(1).optional().describe("Run it only for a change that touches one of these globs."),
    timeout_secs: z.number().positive().optional().describe("Default: 1800."),
    lock: z.string().min(1).optional().describe("Checks with the same lock take turns, across the machine."),
    format: z
      .enum(["junit", "tap", "sarif"])
      .optional()
      .describe("Read a report that the command writes at $PAWL_REPORT."),
    report: glob.optional().describe("Read the report from the files that this glob names, from `cwd`."),
    hidden: z.boolean().optional().describe("Keep its command, output and test names out of every finding."),
  })
  .refine(({ kind, format, report }) => kind !== "exit" || !(format ?? report), {
    path: ["kind"],
    message: "`exit` reads no report: remove `format` and `report`, or use `test` or `lint`",
  })
  .refine(({ kind, format }) => !format || !kind || kind === "exit" || (kind === "lint") === (format === "sarif"), {
    path: ["format"],
    message: "must be `junit` or `tap` for a test check, and `sarif` for a lint check",
  });

const configShape = {
  ...workspaceConfigShape,
  checks: z
    .record(z.string().min(1), z.union([command, z.literal(false), checkSchema]))
    .optional()
    .describe("Commands that judge a change, run in this order. They add to the detected ones; false turns one off."),
  quarantine: z.array(glob).optional().describe("Flaky tests, as FILE::TITLE, whose failure only warns."),
  trace: z.boolean().optional().describe("False runs the tests with no trace, so that `strength` has less to go by."),
  probe_budget_secs: z
    .number()
    .nonnegative()
    .optional()
    .describe(
      "The time that one verdict's probes may take; 0 runs none. Default: 30% of the tests' time, or 1.5 if that is more.",
    ),
  always_in_scope: z.array(glob).optional().describe("Globs that any change may touch."),
  plugins: z
    .array(z.string().min(1))
    .optional()
    .describe("Modules that add harnesses, toolchains or rules: paths or package names."),
};

/** `caches` are the toolchains' build caches, which `tool_caches` may name. */
export function configShapeFor(
  caches: readonly { name: string }[],
): Omit<typeof configShape, "tool_caches"> & { tool_caches: z.ZodOptional<z.ZodArray<z.ZodType<string, string>>> } {
  return {
    ...configShape,
    tool_caches: z
      .array(z.enum(caches.map(({ name }) => name).sort()))
      .optional()
      .describe("The tools that start from what they compiled for the base. Default: all."),
  };
}

export type FloorConfig = z.infer<z.ZodObject<typeof configShape>>;
export type CheckConfig = z.infer<typeof checkSchema>;

/** A check with its defaults filled in. */
export interface Check extends CheckConfig {
  name: string;
  kind: "test" | "lint" | "exit";
  cwd: string;
  timeout_secs: number;
  /** The repository showed it; the user did not ask for it. */
  detected?: boolean;
  /** Goes on after a step of an `&&` chain that fails, and listens for runners and linters alike. */
  steps?: boolean;
}

export const DEFAULT_TIMEOUT_SECS = 1800;

function kindOf(name: string, { format, report }: CheckConfig): Check["kind"] {
  if (format) return format === "sarif" ? "lint" : "test";
  if (name === "lint" || report?.endsWith(".sarif")) return "lint";
  return name === "test" || report ? "test" : "exit";
}

export function resolveChecks(checks: FloorConfig["checks"]): Check[] {
  return Object.entries(checks ?? {}).flatMap(([name, given]) => {
    if (given === false) return [];
    const check = typeof given === "string" ? { run: given } : given;
    const kind = check.kind ?? kindOf(name, check);
    const impliedFormat = kind === "lint" ? "sarif" : check.report?.endsWith(".tap") ? "tap" : "junit";
    return {
      ...check,
      ...(check.report && { format: check.format ?? impliedFormat }),
      name,
      kind,
      cwd: path.posix.normalize(check.cwd ?? ".").replace(/(?<=.)\/$/, ""),
      timeout_secs: check.timeout_secs ?? DEFAULT_TIMEOUT_SECS,
    };
  });
}
