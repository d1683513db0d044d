import { limitsSchema } from "@pawl/fix-loop";
import { z } from "zod";

// No argument of a program can hold a NUL.
const name = z.string().regex(/^[^\0]*$/, "must not contain a NUL character");

const tuning = {
  limits: limitsSchema.partial().optional().describe("Each one overrides the config's."),
  concurrency: z.int().min(1).optional().describe("Coders at work at once."),
  land: z.enum(["merge", "branch", "pr"]).optional(),
};

export const startRequest = z.strictObject({
  intent: z.string().describe("What to build. It is always text, never the name of a file."),
  plan: z
    .union([z.record(z.string(), z.unknown()), z.literal(false)], "must be a plan, or false for no plan")
    .optional()
    .describe("A plan, which skips the planner; or false, which makes the intent the one chunk."),
  slug: name.optional().describe("The run's name. Default: from the intent."),
  files: z.array(name).optional().describe("Globs: the scope of that one chunk, or where the planner should stay."),
  source_branch: name.optional().describe("Start from and land on this branch. Default: the current one."),
  ...tuning,
});

export const resumeRequest = z.strictObject({
  note: z.string().optional().describe("Advice for the agents."),
  retry: z.array(name).optional().describe("Chunks that get a fresh budget."),
  adopt: z.record(name, name).optional().describe("For a chunk, a ref with the owner's own fix."),
  reload_config: z.boolean().optional().describe("Read the config again."),
  allow_test_change: z.array(name).optional().describe("GLOB or GLOB::TITLE: existing tests that may change."),
  allow: z.array(name).optional().describe("RULE:GLOB: other findings to turn into warnings."),
  ...tuning,
});

export const answerRequest = z.strictObject({
  question_id: z.string(),
  text: z.string(),
  resume: z.boolean().optional().describe("Also resume the run, if it is blocked."),
});

export const addBatchRequest = startRequest.pick({ intent: true, plan: true }).extend({
  id: name,
  title: z.string().optional(),
  deps: z.array(z.string()).optional(),
  priority: z.int().min(0).optional().describe("1 comes before 2. Batches without one come last."),
  phase: z.string().optional(),
});

export const runBatchesRequest = z.strictObject({
  ids: z.array(z.string()).optional(),
  all: z.boolean().optional().describe("Every batch that can go on without the owner."),
  ...tuning,
});

export type AddBatchRequest = z.infer<typeof addBatchRequest>;
export type RunBatchesRequest = z.infer<typeof runBatchesRequest>;
export type StartRequest = z.infer<typeof startRequest>;
export type ResumeRequest = z.infer<typeof resumeRequest>;
export type AnswerRequest = z.infer<typeof answerRequest>;
