import type { RunEvent } from "../events/run-event";
import type { Ending, Review } from "../events/values";
import type { RunState } from "../state/run-state";
import { decision, haltAs } from "./steps";

export interface FixRequest {
  text: string;
  chunk?: string;
}

/** What a review asks for. Minors count only where it has nothing graver. */
export function requestsOf({ findings, summary }: Review): FixRequest[] {
  const pressing = findings.filter(({ severity, fix_now }) => severity !== "minor" || fix_now);
  const requests = (pressing.length > 0 ? pressing : findings).map(({ severity, file, message, chunk }) => ({
    text: `${severity}: ${file ? `${file}: ` : ""}${message}`,
    chunk,
  }));
  return requests.length > 0 ? requests : [{ text: summary }];
}

/** Sends the requests to the chunks that they name, or to all if they name none. With no round left, the run ends as `otherwise`. */
export function fixRound(state: RunState, requests: FixRequest[], otherwise: Ending & { failure: string }): RunEvent {
  if (state.counts.fixRounds >= state.settings.limits.max_fix_iterations && !state.hasExtraRound)
    return haltAs(otherwise);
  const named = new Set(requests.flatMap(({ chunk }) => (chunk !== undefined && state.chunks.has(chunk) ? chunk : [])));
  const chunks = [...(named.size > 0 ? named : state.chunks.keys())].map((id) => ({
    chunk: id,
    named: named.has(id),
    requests: requests.filter(({ chunk = "" }) => chunk === id || !named.has(chunk)).map(({ text }) => text),
  }));
  return decision({ action: "fix", chunks }, otherwise.failure, `commit:${state.tip}`);
}
