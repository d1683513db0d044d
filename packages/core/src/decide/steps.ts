// Builders of the events that `decide` returns.
import { type Breach, reachedCeiling } from "@pawl/fix-loop";
import type { EffectKind, Started } from "../events/effects";
import type { RunEvent, Step } from "../events/run-event";
import type { AgentName, Ending } from "../events/values";
import { activeEffects, agentState, type RunState } from "../state/run-state";

export function begin<Kind extends EffectKind>(
  state: RunState,
  kind: Kind,
  input: Omit<Started<Kind>, "type" | "effect">,
): RunEvent {
  return { type: `${kind}_started`, effect: state.effectCount + 1, ...input } as unknown as RunEvent;
}

export function decision(step: Step, reason: string, ...input_artifacts: string[]): RunEvent {
  return { type: "decision_made", step, reason, input_artifacts };
}

export function haltAs(ending: Ending): RunEvent {
  return { type: "run_halted", ...ending };
}

export function trip({ limit, message }: Breach): RunEvent {
  return haltAs({ status: "circuit_breaker", breaker: limit, failure: message });
}

export function isActive(state: RunState, ...kinds: EffectKind[]): boolean {
  return activeEffects(state).some(({ start }) => kinds.some((kind) => start.type === `${kind}_started`));
}

export function isWaiting(state: RunState, agent: AgentName): boolean {
  return activeEffects(state).some(({ start }) => start.type === "wait_started" && start.agent === agent);
}

interface AgentChoice {
  agent: AgentName;
  fallback: number;
  notes: string[];
}

/** Starts an effect that calls an agent, if the agent is not waiting out a limit and the ceilings leave room. */
export function withAgent(
  state: RunState,
  agent: AgentName,
  start: (choice: AgentChoice) => RunEvent,
): RunEvent | undefined {
  if (isWaiting(state, agent)) return undefined;
  const active = activeEffects(state);
  const aboutToCall = active.filter((effect) => "fallback" in effect.start && !effect.hasCalled).length;
  const breach = reachedCeiling(
    { ...state.used, processes: state.used.processes + aboutToCall },
    state.settings.limits,
  );
  // What is under way is paid for, so it may finish and be gated first.
  if (breach) return active.length === 0 ? trip(breach) : undefined;
  return start({ agent, fallback: agentState(state, agent).fallback, notes: [...state.notes] });
}
