import { z } from "zod";

export const findingSchema = z.object({
  rule: z.enum(["checks", "regression", "lint", "gaming", "scope", "proof", "secrets"]),
  severity: z.enum(["block", "warn"]),
  /** What is wrong and how to go on. */
  message: z.string(),
  file: z.string().optional(),
  line: z.number().int().optional(),
  test: z.string().optional(),
  before: z.string().optional(),
  after: z.string().optional(),
  /** The end of a command's output, or a test's failure text. */
  detail: z.string().optional(),
  /** The narrowest flag that would allow this finding, quoted for a shell. */
  allow: z.string().optional(),
  /** The allowance that turned this finding into a warning. */
  allowed_by: z.string().optional(),
});

const countsSchema = z.object({ passed: z.number().int(), failed: z.number().int(), skipped: z.number().int() });

export const verdictSchema = z.object({
  passed: z.boolean(),
  base: z.string(),
  head: z.string(),
  findings: z.array(findingSchema),
  tests: z.object({ base: countsSchema, head: countsSchema }),
  not_checked: z.array(z.string()),
});

export type Finding = z.infer<typeof findingSchema>;
export type TestCounts = z.infer<typeof countsSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
