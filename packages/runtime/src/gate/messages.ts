// The messages of a run's commits.
import type { RunState } from "@pawl/core";
import type { Chunk } from "@pawl/plan";
import type { Config } from "../config/schema";
import { titleOf } from "../input/intent";

export function chunkMessage(slug: string, chunk: Chunk): string {
  return `${titleOf(chunk.title)}\n\nPawl-Run: ${slug}\nPawl-Chunk: ${chunk.id}`;
}

export function chunkMergeMessage(chunk: Chunk): string {
  return `Merge chunk ${chunk.id}`;
}

export function landingMessage({ start, chunks }: RunState, { land }: Config): string {
  const values: Record<string, string> = { title: start.title, slug: start.slug };
  const subject = (land?.title ?? "{title}").replace(
    /\{\{?\s*(title|slug)\s*\}?\}/g,
    (_, name: string) => values[name] ?? "",
  );
  const built = [...chunks.values()].map(({ plan }) => `- ${titleOf(plan.title)}`);
  return [subject || start.slug, ...(built.length > 1 ? [built.join("\n")] : []), `Pawl-Run: ${start.slug}`].join(
    "\n\n",
  );
}
