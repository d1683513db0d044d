import type { EventOf, RunEvent } from "@pawl/core/internal";
import type { LogRecord } from "@pawl/events";
import type { Step } from "../api/views";
import { endingOf, isEffectFinish, isEffectStart, openingOf, ownerStepOf } from "./step-words";

type Verdict = NonNullable<Step["verdict"]>;

/** A run's events, folded into steps that each have a start, an end and a result. */
export class Timeline {
  readonly steps: Step[] = [];
  /** Of the last record. */
  seq = 0;
  /** The run has landed and stopped, so no event follows. */
  hasLanded = false;
  readonly #open = new Map<number, Step>();
  readonly #candidates = new Map<number, EventOf<"gate_started">["candidates"]>();

  add({ seq, time, payload: event }: Pick<LogRecord<RunEvent>, "seq" | "time" | "payload">): void {
    this.seq = seq;
    if (event.type === "run_stopped") this.hasLanded = event.status === "merged";
    if (isEffectStart(event)) {
      this.#open.set(event.effect, this.#push(time, openingOf(event)));
      if (event.type === "gate_started") this.#candidates.set(event.effect, event.candidates);
    } else if (isEffectFinish(event)) {
      this.#end(event.effect, time, endingOf(event));
      if (event.type === "gate_finished") this.#judge(event);
      this.#open.delete(event.effect);
    } else if (event.type === "effect_suspended") {
      const result = event.error ? "failed" : "stopped";
      this.#end(event.effect, time, { result, summary: event.error?.message ?? "Cut short." });
    } else if (event.type === "call_started") {
      const { call, role, harness, model } = event;
      this.#open.get(event.effect)?.calls.push({ call, role, harness, model });
    } else {
      for (const step of ownerStepOf(event)) this.#push(time, { ...step, ended_at: time });
      // Whatever was open is taken up again.
      if (event.type === "run_resumed")
        for (const step of this.#open.values()) Object.assign(step, { ended_at: null, result: "open", summary: "" });
    }
  }

  #push(time: string, fields: Pick<Step, "kind" | "title"> & Partial<Step>): Step {
    const blank = { chunks: [], ended_at: null, result: "open" as const, summary: "", calls: [] };
    const step = { id: this.steps.length + 1, started_at: time, ...blank, ...fields };
    this.steps.push(step);
    return step;
  }

  #end(effect: number, time: string, fields: Partial<Step>): void {
    Object.assign(this.#open.get(effect) ?? {}, { ended_at: time }, fields);
  }

  /** Gives each attempt the verdict on its work. */
  #judge({ effect, results }: EventOf<"gate_finished">): void {
    for (const { chunk, verdict, conflicts } of results) {
      const head = this.#candidates.get(effect)?.find((candidate) => candidate.chunk === chunk)?.head;
      const attempt = this.steps.findLast((step) => step.change?.head === head && step.chunks[0] === chunk);
      if (head && attempt) Object.assign(attempt, { verdict: verdict as Verdict | undefined, conflicts });
    }
    this.#candidates.delete(effect);
  }
}
