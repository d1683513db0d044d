import { z } from "zod";

// The parts of a plan that refer to each other, read so leniently that their faults are found even when the shape is wrong.

const word = z.string().optional().catch(undefined);
const listOf = <T extends z.ZodType>(item: T): z.ZodType<NonNullable<z.output<T>>[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((value) => item.safeParse(value).data ?? []));
const words = listOf(z.string());
const commands = listOf(z.object({ cwd: word }));

const outlineSchema = z.object({
  chunks: listOf(
    z.object({
      id: z.string().catch(""),
      deps: words,
      files_touched: words,
      tests_changed: words,
      checks: commands,
      verification_targets: listOf(z.object({ id: word, requirement_ids: words, file: word })),
    }),
  ),
  requirements: listOf(z.object({ id: z.string(), evidence_gap: word })),
  acceptance: commands,
});

export type Outline = z.output<typeof outlineSchema>;

export function outlineOf(value: unknown): Outline {
  return outlineSchema.safeParse(value).data ?? { chunks: [], requirements: [], acceptance: [] };
}
