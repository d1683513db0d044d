import type { Outcome, Started } from "@pawl/core/internal";
import { projectAt } from "@pawl/floor";
import { SUBMODULE_PATCH } from "@pawl/git";
import { fixBrief } from "@pawl/ledger";
import { callThrough, metOutage, openCallOf, recoverCall } from "../agents/call";
import { commandLines } from "../config/detect";
import { firstFew } from "../errors/bad-input";
import { chunkMessage, styleOfRun } from "../history/run-messages";
import { coderAnswer, jsonSchemaOf, readCoderAnswer, withinLimits } from "../prompts/answers";
import { type CoderBrief, coderPrompt, type EarlierFate } from "../prompts/coder";
import { ruleFilesOf } from "../session/background";
import { preserve } from "../session/branches";
import type { Effect, EffectContext } from "../session/effect";
import type { Session } from "../session/session";
import { chunkOf, chunkTerms, grantsOfChunk } from "../session/terms";
import type { CallResult } from "../store/finished-calls";
import type { RunStore } from "../store/run-store";

type Start = Started<"coder">;

/** Names both the saved result of the call and the checkout that holds its work. */
const keyOf = ({ effect }: { effect: number }): string => `coder-${effect}`;

const envOf = ({ chunk, agent }: Start): Record<string, string> => ({ PAWL_CHUNK: chunk, PAWL_TIER: agent });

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

async function fixBriefOf({ requests }: Start, { state, blobs, slug }: RunStore): Promise<string | undefined> {
  const { batch, title } = state.start;
  if (!batch || requests.length === 0) return undefined;
  return fixBrief(await blobs.get(batch.fix_template), {
    id: slug,
    title,
    round: state.counts.fixRounds,
    findings: requests,
  });
}

async function briefOf(start: Start, fate: EarlierFate, context: EffectContext): Promise<CoderBrief> {
  const { store, config } = context;
  const { repo, plugins } = context.workspace;
  const plan = await store.plan();
  const chunk = chunkOf(plan, start.chunk);
  const checks = commandLines(await projectAt(repo, start.base, plugins).checks(config));
  const brief = {
    intent: await store.request(),
    fixBrief: await fixBriefOf(start, store),
    plan,
    chunk,
    start,
    checks,
    subjects: (await styleOfRun(store)).examples,
    ruleFiles: await ruleFilesOf(context),
    alwaysInScope: config.always_in_scope ?? [],
    unkept: store.state.chunks.get(start.chunk)?.warnings ?? [],
    allowances: store.state.allowances,
    grantedFiles: grantsOfChunk(store.state, start.chunk).files,
  };
  if (!start.earlier) return brief;
  const present = (await repo.listFiles(start.earlier.head)).map((file) => file.path);
  const unwritten = chunk.files_touched.filter(
    (entry) => !/[*?[{!]|\/$/.test(entry) && !present.some((file) => file === entry || file.startsWith(`${entry}/`)),
  );
  return { ...brief, earlier: { diff: await repo.diff(start.earlier.base, start.earlier.head), fate, unwritten } };
}

async function plannedPaths(start: Start, { store }: EffectContext): Promise<string[]> {
  const { files_touched, verification_targets } = chunkOf(await store.plan(), start.chunk);
  return [...files_touched, ...verification_targets.map(({ file }) => file)];
}

/** The gate parses what the coder writes. The parsers load once the coder has started, when nothing waits for them. */
function loadParsersSoon(files: readonly string[], { workspace }: EffectContext): void {
  const load = (): void => {
    // The gate reports a parser that fails.
    for (const file of files) void workspace.plugins.toolchains.parse(file, "").catch(() => {});
  };
  setTimeout(load, 500).unref();
}

const isSetupError = (error: unknown): error is Error => error instanceof Error && error.name === "SetupError";

async function callCoder(
  start: Start,
  from: string | undefined,
  context: EffectContext,
  fate: EarlierFate = from ? "in_place" : "conflicts",
): Promise<CallResult> {
  const request = {
    key: keyOf(start),
    start,
    attempt: start.attempt,
    prompt: coderPrompt(await briefOf(start, fate, context)),
    answerSchema: jsonSchemaOf(coderAnswer),
    env: envOf(start),
  };
  const { store } = context;
  const place = {
    commit: from ?? start.base,
    head: start.base,
    hold: keyOf(start),
    planned: await plannedPaths(start, context),
    trial: chunkTerms(store.state, chunkOf(await store.plan(), start.chunk), start.already_merged),
  };
  try {
    return await context.agents.at(
      place,
      (caller) => {
        loadParsersSoon(place.planned, context);
        return callThrough(caller, { ...request, role: "coder" }, context);
      },
      context.signal,
    );
  } catch (error) {
    // The earlier work may be what breaks `setup`.
    if (isSetupError(error) && from) return callCoder(start, undefined, context, "breaks_setup");
    throw error;
  }
}

/** Makes one commit of the files that the coder left, on a branch of its own. `lost` if the checkout is gone. */
async function keepWork(
  start: Start,
  result: CallResult | undefined,
  context: EffectContext,
): Promise<Outcome<"coder">["work"] | "lost"> {
  const { store, workspace, agents, time } = context;
  const { base } = start;
  const name = branchOf(store.slug, start);
  const tree = await agents.treeOf(keyOf(start), await plannedPaths(start, context));
  if (!tree) {
    const head = await store.repo.branchTip(name);
    return head ? { base, head, branch: name } : "lost";
  }
  if (tree === (await workspace.repo.treeOf(base))) return undefined;
  const message = await chunkMessage(store, workspace.repo, {
    chunk: chunkOf(await store.plan(), start.chunk),
    change: { base, head: tree },
    offered: result && readCoderAnswer(result).subject,
    isFix: start.already_merged.length > 0,
  });
  const head = await workspace.repo.commit({ tree, parents: [base], message, time });
  await workspace.repo.export(head, [base]);
  return { base, head, branch: await preserve(context, name, head) };
}

/** Work inside a submodule cannot land here, so it goes on a branch of its own, as a patch. */
async function keepSubmoduleWork(
  start: Start,
  context: EffectContext,
): Promise<Pick<Outcome<"coder">, "warnings" | "submodule_work">> {
  const {
    store,
    workspace: { repo },
    agents,
  } = context;
  const { base } = start;
  const { unkept, submodules } = await agents.leftOut(keyOf(start), base);
  if (!submodules) return { warnings: unkept };
  const name = `${branchOf(store.slug, start)}-submodules`;
  // It may have been kept just before a crash.
  const kept = await store.repo.branchTip(name);
  const head = kept && (await repo.treeOf(kept)) === (await repo.treeOf(submodules.commit)) ? kept : submodules.commit;
  await repo.export(head, [base]);
  const branch = head === kept ? name : await preserve(context, name, head);
  const warning = `Changes inside a submodule do not land: ${firstFew(submodules.files)}. They are kept on the branch ${branch}; to apply them, run \`git show ${branch}:${SUBMODULE_PATCH} | git apply\` at the top of your checkout.`;
  return { warnings: [...(unkept ?? []), warning], submodule_work: { base, head, branch } };
}

function outcomeOf(given: CallResult, work: Outcome<"coder">["work"], { store }: EffectContext): Outcome<"coder"> {
  if (given.ended === "cancelled") return { outcome: "cancelled", work };
  const result = withinLimits(given);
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

/**
 * How an agent ended is lost with the process that called it. A question or a reason to give up stands however it ended,
 * and lands nothing; any other answer may come from work that is half done.
 */
async function unreadQuestionOrRefusal(start: Start, { agents }: EffectContext): Promise<CallResult | undefined> {
  const result: CallResult = { ended: "finished", text: "", answer: await agents.unreadAnswer?.(keyOf(start)) };
  const { questions, gave_up } = readCoderAnswer(result);
  return questions?.length || gave_up ? result : undefined;
}

export const coder: Effect<"coder"> = {
  async perform(start, context) {
    let result: CallResult;
    try {
      result = await callCoder(start, await withEarlierWork(start, context), context);
    } catch (error) {
      const mayHaveWork = context.agents.holds().includes(keyOf(start)) || openCallOf(start, context) !== undefined;
      if (context.signal.aborted && !mayHaveWork) return { outcome: "cancelled" };
      // It worked for the baseline, so this may pass, and it is no reason to stop the other chunks.
      if (isSetupError(error)) return { outcome: "failed", failure: { kind: "exit", message: error.message } };
      throw error;
    }
    const work = await keepWork(start, result, context);
    if (work !== "lost") return { ...outcomeOf(result, work, context), ...(await keepSubmoduleWork(start, context)) };
    // As when no worker ever began, or one was lost with its checkout.
    if (result.ended === "cancelled" || metOutage(result)) return outcomeOf(result, undefined, context);
    return {
      outcome: "failed",
      failure: { kind: "exit", message: "The coder's checkout was deleted while it worked." },
    };
  },

  async reconcile(start, context) {
    const key = keyOf(start);
    const result =
      (await recoverCall({ key, hold: key, start, role: "coder", env: envOf(start) }, context)) ??
      (await unreadQuestionOrRefusal(start, context));
    const work = await keepWork(start, result, context);
    if (work === "lost") return { outcome: "cancelled" };
    const rest = await keepSubmoduleWork(start, context);
    return result ? { ...outcomeOf(result, work, context), ...rest } : { outcome: "cancelled", work, ...rest };
  },

  afterLogged: (start, { agents }) => agents.release(keyOf(start)),
};

/** Frees the checkouts of attempts whose result was logged just before a crash. */
export async function releaseFinishedHolds({ store, agents }: Session): Promise<void> {
  const open = new Set([...store.state.effects.values()].map(({ start }) => keyOf(start)));
  for (const hold of agents.holds()) if (!open.has(hold)) await agents.release(hold);
}
