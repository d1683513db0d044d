import { z } from "zod";
import { spendSchema } from "./report";

const text = z.string().nullable();

const batch = z.object({
  id: z.string().describe("Also the slug of its run."),
  title: z.string(),
  status: z.enum(["pending", "implementing", "reviewing", "fixing", "blocked", "merged"]),
  deps: z.array(z.string()),
  priority: z.int().nullable(),
  phase: text,
  verdict: text,
  loops: z.int(),
  merge_commit: text,
  reason: text,
  next: text,
  spend: spendSchema,
});

export const ledgerSchema = z.object({
  batches: z.array(batch),
  follow_ups: z.array(z.object({ batch: z.string(), message: z.string(), reason: z.string() })),
});

export type Batch = z.infer<typeof batch>;
export type Ledger = z.infer<typeof ledgerSchema>;
