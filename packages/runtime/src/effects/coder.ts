import type { Outcome, Started } from "@pawl/core";
import { SetupError } from "@pawl/floor";
import { coderAnswer, jsonSchemaOf, readCoderAnswer } from "../agents/answers";
import { callIn } from "../agents/call";
import { commandLines, detectCommands } from "../config/detect";
import { preserve } from "../gate/branches";
import { chunkMessage } from "../gate/messages";
import { chunkOf } from "../gate/requests";
import { type CoderBrief, coderPrompt } from "../prompts/coder";
import type { Session } from "../session/session";
import type { CallResult } from "../store/finished-calls";
import type { Effect, EffectContext } from "./effect";

type Start = Started<"coder">;

/** Names both the saved result of the call and the checkout that holds its work. */
const keyOf = ({ effect }: { effect: number }): string => `coder-${effect}`;

const branchOf = (slug: string, { chunk, attempt }: Start): string => `pawl/${slug}/${chunk}/${attempt}`;

/** The base with the chunk's earlier work on top, if there is some and it still applies. */
async function withEarlierWork(
  { base, earlier }: Start,
  { workspace: { repo }, time }: EffectContext,
): Promise<string | undefined> {
  if (!earlier || earlier.base === base) return earlier?.head;
  const applied = await repo.replay(earlier, base);
  return applied.clean
    ? repo.commit({ tree: applied.tree, parents: [base], message: "Earlier work", time })
    : undefined;
}

async function briefOf(
  start: Start,
  isInPlace: boolean,
  { store, config, workspace: { repo } }: EffectContext,
): Promise<CoderBrief> {
  const plan = await store.plan();
  const chunk = chunkOf(plan, start.chunk);
  const checks = commandLines(config.checks ?? (await detectCommands(store.repo, start.base)).checks);
  const brief = {
    intent: await store.intent(),
    plan,
    chunk,
    start,
    checks,
    alwaysInScope: config.always_in_scope ?? [],
    allowedTests: store.state.allowances.test_changes,
  };
  if (!start.earlier) return brief;
  const present = (await repo.listFiles(start.earlier.head)).map((file) => file.path);
  const unwritten = chunk.files_touched.filter(
    (entry) => !/[*?[{!]|\/$/.test(entry) && !present.some((file) => file === entry || file.startsWith(`${entry}/`)),
  );
  return { ...brief, earlier: { diff: await repo.diff(start.earlier.base, start.earlier.head), isInPlace, unwritten } };
}

async function callCoder(start: Start, from: string | undefined, context: EffectContext): Promise<CallResult> {
  const request = {
    key: keyOf(start),
    start,
    attempt: start.attempt,
    prompt: coderPrompt(await briefOf(start, from !== undefined, context)),
    answerSchema: jsonSchemaOf(coderAnswer),
    env: { PAWL_CHUNK: start.chunk, PAWL_TIER: start.agent },
  };
  const use = { signal: context.signal, head: start.base, hold: keyOf(start) };
  try {
    return await context.workspace.use(
      from ?? start.base,
      (checkout) => callIn(checkout, { ...request, role: "coder" }, context),
      use,
    );
  } catch (error) {
    // The earlier work may be what breaks `setup`.
    if (error instanceof SetupError && from) return callCoder(start, undefined, context);
    throw error;
  }
}

/** Makes one commit of the files that the coder left, on a branch of its own. `lost` if the checkout is gone. */
async function keepWork(start: Start, context: EffectContext): Promise<Outcome<"coder">["work"] | "lost"> {
  const { store, workspace, time } = context;
  const { base } = start;
  const name = branchOf(store.slug, start);
  const checkout = workspace.held(keyOf(start));
  if (!checkout) {
    const head = await store.repo.branchTip(name);
    return head ? { base, head, branch: name } : "lost";
  }
  const tree = await checkout.snapshot();
  if (tree === (await workspace.repo.treeOf(base))) return undefined;
  const head = await workspace.repo.commit({
    tree,
    parents: [base],
    message: chunkMessage(store.slug, chunkOf(await store.plan(), start.chunk)),
    time,
  });
  await workspace.repo.export(head, [base]);
  return { base, head, branch: await preserve(context, name, head) };
}

function outcomeOf(result: CallResult, work: Outcome<"coder">["work"], { store }: EffectContext): Outcome<"coder"> {
  if (result.ended === "cancelled") return { outcome: "cancelled", work };
  const answer = readCoderAnswer(result);
  if (result.ended === "finished") return { outcome: work ? "committed" : "no_change", work, ...answer };
  const timeout = {
    kind: "timeout",
    message:
      result.failure?.message ??
      `The coder was stopped after ${store.state.settings.limits.chunk_timeout_secs} s (chunk_timeout_secs).`,
  };
  return { outcome: result.ended, work, ...answer, failure: result.ended === "timeout" ? timeout : result.failure };
}

export const coder: Effect<"coder"> = {
  async perform(start, context) {
    let result: CallResult;
    try {
      result = await callCoder(start, await withEarlierWork(start, context), context);
    } catch (error) {
      if (context.signal.aborted && !context.workspace.held(keyOf(start))) return { outcome: "cancelled" };
      throw error;
    }
    const work = await keepWork(start, context);
    if (work !== "lost") return outcomeOf(result, work, context);
    return {
      outcome: "failed",
      failure: { kind: "exit", message: "The coder's checkout was deleted while it worked." },
    };
  },

  async reconcile(start, context) {
    const work = await keepWork(start, context);
    const result = context.finishedCalls.get(keyOf(start));
    if (work === "lost") return { outcome: "cancelled" };
    return result ? outcomeOf(result, work, context) : { outcome: "cancelled", work };
  },

  afterLogged: (start, { workspace }) => workspace.release(keyOf(start)),
};

/** Frees the checkouts of attempts whose result was logged just before a crash. */
export async function releaseSettledHolds({ store, workspace }: Session): Promise<void> {
  const open = new Set([...store.state.effects.values()].map(({ start }) => keyOf(start)));
  for (const hold of workspace.holds) if (!open.has(hold)) await workspace.release(hold);
}
