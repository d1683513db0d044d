/** The largest plan that Pawl reads. */
export const PLAN_LIMITS = { bytes: 16 * 2 ** 20, chunks: 5_000, id_length: 100 } as const;
