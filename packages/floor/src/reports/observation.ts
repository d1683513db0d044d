import { z } from "zod";
import {
  diagnosticSchema,
  suiteErrorSchema,
  type TestResult,
  testResultSchema,
  unseenSchema,
} from "../contract/results";
import { traceSchema } from "../contract/trace";
import type { TestCounts } from "../contract/verdict";

/** Part of every cache key. Raise it when a hook or a parser would say something else of the same tree. */
export const OBSERVATION_VERSION = 6;

export const observationSchema = z.object({
  check: z.string(),
  timed_out: z.boolean(),
  exit_code: z.number().int().nullable(),
  /** The end of what the command printed. */
  output: z.string(),
  /** Set if the checkout could not be prepared, so the command never ran. */
  setup_failure: z.string().optional(),
  changed_files: z.array(z.string()),
  /** The project's files and packages that came from the user's checkout instead of this tree. */
  foreign: z.array(z.string()),
  /** The runners and linters that reported. */
  tools: z.array(z.string()),
  tests: z.array(testResultSchema),
  errors: z.array(suiteErrorSchema),
  diagnostics: z.array(diagnosticSchema),
  unseen: z.array(unseenSchema),
  /** The steps of a check that was run step by step, as far as it came. */
  steps: z.array(z.object({ run: z.string(), exit_code: z.number().int(), reported: z.boolean() })).optional(),
  /** Why a report is missing, cut short or unreadable. */
  faults: z.array(z.string()),
  /** How long the command ran. */
  duration_ms: z.number().optional(),
  /** Only if one was asked for. */
  trace: traceSchema.optional(),
  /** The files that the tools were asked to leave out, and did. Their results, if it has any, are another tree's. */
  left_out: z.array(z.string()).optional(),
  /** Where those results were filled in: how long the rest took. `duration_ms` is then that of a whole run. */
  partial_ms: z.number().optional(),
  /** Each test file had its own modules and globals. */
  isolated: z.boolean().optional(),
});

/** What one check said of one tree. */
export type Observation = z.infer<typeof observationSchema>;

export function emptyObservation(check: string): Observation {
  const lists = { changed_files: [], foreign: [], tools: [], tests: [], errors: [], diagnostics: [], faults: [] };
  return { check, timed_out: false, exit_code: null, output: "", ...lists, unseen: [] };
}

export function testsOf(observations: readonly Observation[]): TestResult[] {
  return observations.flatMap((observation) => observation.tests);
}

export function hasPass({ tests }: Pick<Observation, "tests">): boolean {
  return tests.some(({ status }) => status === "passed");
}

export function countTests(tests: readonly TestResult[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const test of tests) if (!test.subtest) counts[test.status]++;
  return counts;
}

export function fullTitle(test: Pick<TestResult, "suite" | "title">): string {
  return [...test.suite, test.title].join(" > ");
}

/** The tests that failed and the files that did not load, in order. */
export function failuresOf({ tests, errors }: Observation): string[] {
  const failed = tests.filter(({ status }) => status === "failed");
  return [...failed.map((test) => `${test.file}\0${fullTitle(test)}`), ...errors.map(({ file }) => `${file}`)].sort();
}
