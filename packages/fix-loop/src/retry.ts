import type { Limits } from "./limits";

/** What a chunk has used up. Nothing refills it but a new plan revision or the owner. */
export interface Spent {
  /** At the current tier. */
  retries: number;
  promotions: number;
  /** Attempts that went on from a cut-off one. */
  continuations: number;
  /** How often the latest failure has come in a row. */
  identicalFailures: number;
}

export interface Setback {
  /** The agent ran out of output or context, with work to go on from. */
  wasCutOff: boolean;
  /** No coder can mend it, as with a flaky test. */
  isBlameless: boolean;
}

export type RetryStep =
  | { action: "continue" | "recode" }
  | { action: "promote" | "stop"; because: "identical_failures" | "retries_spent" | "blameless" };

const MAX_CONTINUATIONS = 2;

/** What follows a failed attempt. */
export function afterSetback(setback: Setback, spent: Spent, hasHigherTier: boolean, limits: Limits): RetryStep {
  if (setback.isBlameless) return { action: "stop", because: "blameless" };
  if (setback.wasCutOff && spent.continuations < MAX_CONTINUATIONS) return { action: "continue" };
  const isStuck = limits.max_identical_failures > 0 && spent.identicalFailures >= limits.max_identical_failures;
  if (!isStuck && spent.retries < limits.max_recode_per_chunk) return { action: "recode" };
  const mayPromote = hasHigherTier && spent.promotions < limits.max_promotions;
  return { action: mayPromote ? "promote" : "stop", because: isStuck ? "identical_failures" : "retries_spent" };
}
