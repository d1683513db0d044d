import { z } from "zod";

const name = z.string().regex(/^\w[\w.-]{0,199}$/, "must be letters, digits, dots, dashes and underscores");

export const temporalSchema = z
  .strictObject({
    address: z
      .string()
      .regex(/^([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?$/, "must be HOST:PORT, such as localhost:7233")
      .optional()
      .describe("The Temporal server. With it, coders, reviewers and checks run on any `pawl worker`."),
    remote: z
      .string()
      .regex(/^[^-\s][^\p{Cc}]*$/u, "must be the name or URL of a git remote")
      .optional()
      .describe("The git remote that commits travel through. Default: origin."),
    namespace: name.optional().describe("Default: default."),
    task_queue: name.optional().describe("One for each repository. Default: pawl."),
    tls: z
      .boolean()
      .optional()
      .describe("Default: on if PAWL_TEMPORAL_API_KEY or a PAWL_TEMPORAL_TLS_ variable is set."),
    worker_timeout_secs: z
      .int()
      .min(5)
      .max(3600)
      .optional()
      .describe("How long a worker or the server may be silent before it counts as lost. Default: 60."),
  })
  .describe("More than one machine.");

type Written = z.output<typeof temporalSchema>;
export type TemporalSettings = Required<Omit<Written, "tls">> & Pick<Written, "tls">;

/** Nothing without an address: the run then stays on this machine. */
export function temporalSettings({ temporal }: { temporal?: Written }): TemporalSettings | undefined {
  if (temporal?.address === undefined) return undefined;
  const { address, remote = "origin", namespace = "default", task_queue = "pawl", tls } = temporal;
  return { address, remote, namespace, task_queue, tls, worker_timeout_secs: temporal.worker_timeout_secs ?? 60 };
}
