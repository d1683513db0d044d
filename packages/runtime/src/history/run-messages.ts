// The messages of the commits that a run makes.
import type { RunState } from "@pawl/core";
import type { History } from "@pawl/git";
import type { Chunk } from "@pawl/plan";
import type { Config } from "../config/schema";
import { titleOf } from "../input/intent";
import type { RunStore } from "../store/run-store";
import { inTemplate } from "./landing-messages";
import { inStyle, type SubjectStyle, styleAt } from "./style";
import { offeredSubject, subjectIn, subjectOfFiles } from "./subject";

interface Change {
  base: string;
  head: string;
}

const styles = new WeakMap<RunStore, Promise<SubjectStyle>>();

/** As the source had it when the run began, so that a repeat after a crash makes the same commits. */
export function styleOfRun(store: RunStore): Promise<SubjectStyle> {
  const style = styles.get(store) ?? styleAt(store.repo, store.state.start.source_commit);
  styles.set(store, style);
  // The next call tries again.
  style.catch(() => styles.delete(store));
  return style;
}

async function subjectOfChange(repo: History, { base, head }: Change): Promise<string> {
  return subjectOfFiles((await repo.changes(base, head)).map(({ path }) => path));
}

/** A title that was taken from the request may be only the start of it. Any other may be a planner's. */
function subjectOfTitle(title: string, intent: string): string | undefined {
  return title === titleOf(intent) ? subjectIn(intent) : offeredSubject(subjectIn(title));
}

/** `offered` is the coder's subject. A fix to merged work does not repeat the chunk's title. */
export async function chunkMessage(
  store: RunStore,
  repo: History,
  { chunk, change, offered, isFix }: { chunk: Chunk; change: Change; offered?: string; isFix: boolean },
): Promise<string> {
  const earlier = offeredSubject(store.state.chunks.get(chunk.id)?.subject);
  const planned = isFix ? undefined : (earlier ?? subjectOfTitle(chunk.title, await store.intent()));
  const subject = offeredSubject(offered) ?? planned ?? (await subjectOfChange(repo, change));
  return `${inStyle(subject, await styleOfRun(store))}\n\nPawl-Run: ${store.slug}\nPawl-Chunk: ${chunk.id}`;
}

/** The message for work that is applied to another commit: that of its own latest commit. */
export async function messageOfWork(repo: History, { base, head }: Change): Promise<string> {
  const own = (await repo.commitsBetween(base, head)).findLast(({ parents }) => parents.length === 1);
  return own?.message ?? repo.messageOf(head);
}

/** Worded as git does, which commit linters pass over. */
export function chunkMergeMessage({ start }: RunState, chunk: Chunk): string {
  return `Merge ${chunk.id} into ${start.integration_branch}`;
}

/** For the whole feature, in the owner's words if a batch has a title, else in an agent's, else in the request's. */
async function featureSubject(store: RunStore, intent: string): Promise<string> {
  const { start, chunks, subject, source, tip } = store.state;
  const [only] = chunks.size === 1 ? chunks.values() : [];
  const own = start.title === titleOf(intent) ? undefined : subjectIn(start.title);
  const offered = offeredSubject(subject) ?? offeredSubject(only?.subject);
  const planned = only && subjectOfTitle(only.plan.title, intent);
  return own ?? offered ?? subjectIn(intent) ?? planned ?? subjectOfChange(store.repo, { base: source, head: tip });
}

export async function landingMessage(store: RunStore, config: Config): Promise<string> {
  const { slug, state } = store;
  const intent = await store.intent();
  const parts = [...state.chunks.values()].flatMap(
    ({ plan, subject }) => offeredSubject(subject) ?? subjectOfTitle(plan.title, intent) ?? [],
  );
  const title = await featureSubject(store, intent);
  const subject = inTemplate(config, { title, slug }) ?? inStyle(title, await styleOfRun(store));
  const body = parts.length > 1 ? [parts.map((part) => `- ${part}`).join("\n")] : [];
  return [subject, ...body, state.start.closes, `Pawl-Run: ${slug}`].filter(Boolean).join("\n\n");
}
