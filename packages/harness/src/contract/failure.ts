import { z } from "zod";

export const FAILURE_KINDS = [
  "rate_limit",
  "auth",
  "transport",
  "output_limit",
  "context_overflow",
  "invalid_output",
  "tool_policy",
  "unavailable",
  "exit",
] as const;

/**
 * - `rate_limit`: a rate or usage limit, which waiting or another model mends.
 * - `auth`: a missing or refused login, which only the owner mends.
 * - `transport`: the network or the provider's server.
 * - `output_limit`: the answer was cut off. `context_overflow`: the conversation no longer fits.
 * - `invalid_output`: the agent ended without a readable result.
 * - `tool_policy`: the agent was refused a tool that the work needs.
 * - `unavailable`: the agent cannot be started, or its plugin is broken.
 * - `exit`: any other failure.
 */
export type FailureKind = (typeof FAILURE_KINDS)[number];

export interface AgentFailure {
  kind: FailureKind;
  message: string;
  /** When a limit resets, as an ISO time. */
  retry_at?: string;
}

export const failureSchema: z.ZodType<AgentFailure> = z.object({
  kind: z.enum(FAILURE_KINDS),
  message: z.string(),
  retry_at: z
    .string()
    .refine((time) => !Number.isNaN(Date.parse(time)))
    .transform((time) => new Date(time).toISOString())
    .optional()
    .catch(undefined),
});
