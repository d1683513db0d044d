import type { AgentName } from "@pawl/core";
import { isOutage, reachedCeiling } from "@pawl/fix-loop";
import type { Checkout } from "@pawl/floor";
import { type AgentConfig, type AgentTools, callAgent, type Role } from "@pawl/harness";
import type { Environment } from "@pawl/process";
import { agentChain } from "../config/agents";
import type { Config } from "../config/schema";
import type { EffectContext } from "../effects/effect";
import type { CallResult } from "../store/finished-calls";
import { UsageLog } from "./usage-log";

export interface CallRequest {
  /** Names the call across crashes. */
  key: string;
  /** The effect that makes the call, with its choice of agent. */
  start: { effect: number; agent: AgentName; fallback: number };
  role: Role;
  attempt: number;
  prompt: string;
  answerSchema?: Record<string, unknown>;
  tools?: AgentTools;
  env?: Environment;
  /** Ends this call alone. */
  signal?: AbortSignal;
  onActivity?: (text: string) => void;
}

const CANCELLED: CallResult = { ended: "cancelled", text: "" };

/** A config that was read again may no longer have the agent or the fallback that an open effect chose. */
export function agentOf(config: Config, { agent, fallback }: { agent: AgentName; fallback: number }): AgentConfig {
  const chain = agentChain(config, agent);
  return chain[fallback] ?? chain[0] ?? agentOf(config, { agent: "code", fallback: 0 });
}

export function metOutage({ ended, failure }: CallResult): boolean {
  return ended === "failed" && failure !== undefined && isOutage(failure.kind);
}

/** Logs the start of a call and gives its number. With no room under the ceilings, it trips the breaker instead. */
async function admit({ store }: EffectContext, request: CallRequest, agent: AgentConfig): Promise<number | undefined> {
  const prompt = await store.blobs.put(store.redact(request.prompt));
  let call: number | undefined;
  await store.appendIf((state) => {
    if (state.halt) return undefined;
    const breach = reachedCeiling(state.used, state.settings.limits);
    if (breach)
      return { type: "run_halted", status: "circuit_breaker", breaker: breach.limit, failure: breach.message };
    call = state.calls.length + 1;
    return {
      type: "call_started",
      effect: request.start.effect,
      call,
      role: request.role,
      harness: agent.harness,
      model: agent.model,
      prompt,
    };
  });
  return call;
}

/** Calls an agent in a checkout, metered and logged. Every role goes through here. */
export async function callIn(checkout: Checkout, request: CallRequest, context: EffectContext): Promise<CallResult> {
  const { store, harnesses, observer } = context;
  const signal = request.signal ? AbortSignal.any([context.signal, request.signal]) : context.signal;
  const agent = agentOf(context.config, request.start);
  const call = signal.aborted ? undefined : await admit(context, request, agent);
  if (call === undefined) return CANCELLED;

  const { max_cost_usd, chunk_timeout_secs } = store.state.settings.limits;
  const usage = new UsageLog(store, call);
  const { role, prompt, answerSchema, tools, env } = request;
  const { transcript, ...result } = await callAgent({
    harnesses,
    agent,
    role,
    prompt,
    answerSchema,
    tools,
    signal,
    cwd: checkout.dir,
    scratchDir: checkout.scratchDir,
    sandbox: checkout.sandbox,
    env: {
      ...checkout.env,
      PAWL_CHUNK: undefined,
      PAWL_TIER: undefined,
      PAWL_ATTEMPT: String(request.attempt),
      ...env,
    },
    timeoutMs: chunk_timeout_secs * 1000 || undefined,
    budgetUsd: max_cost_usd > 0 ? max_cost_usd - store.state.used.cost_usd : undefined,
    onUsage: (delta) => usage.add(delta),
    onActivity(text) {
      request.onActivity?.(text);
      observer.onActivity?.({ role, chunk: env?.PAWL_CHUNK, text: store.redact(text) });
    },
  });
  await usage.flush();
  if (result.ended !== "cancelled" && !metOutage(result)) context.finishedCalls.save(request.key, result);
  await store.append({
    type: "call_finished",
    call,
    ended: result.ended,
    transcript: await store.blobs.put(store.redact(transcript)),
  });
  return result;
}

/** The result of a call that only reads, in a checkout that is then discarded. Rejects if the call was cut short. */
export async function consult(commit: string, request: CallRequest, context: EffectContext): Promise<CallResult> {
  const { workspace, finishedCalls, signal } = context;
  const result =
    finishedCalls.get(request.key) ??
    (await workspace.use(commit, (checkout) => callIn(checkout, request, context), { signal }));
  if (result.ended === "cancelled") throw new Error("The call was cancelled.");
  return result;
}
