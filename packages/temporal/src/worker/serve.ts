import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "@pawl/runtime/internal";
import { type Job, jobSchema, readFormat, ticketSchema } from "../jobs/formats";
import { folderOf, seal, unseal } from "../jobs/parcels";
import type { Task } from "../queue/task";
import type { Benches } from "./benches";
import { perform } from "./perform";

const GIT_PAUSES_MS = [1000, 4000];
const LONGEST_FAILURE = 2000;

export interface Shift {
  host: Host;
  benches: Benches;
  /** Aborted when the worker is told to stop. */
  signal: AbortSignal;
  onNotice(text: string): void;
}

/** A call is paid for, so one hiccup of the remote must not cost it. */
async function persistently<T>(work: () => Promise<T>): Promise<T> {
  for (const pause of GIT_PAUSES_MS) {
    try {
      return await work();
    } catch {
      await sleep(pause);
    }
  }
  return work();
}

function titleOf({ slug, work }: Job): string {
  if (work.kind !== "call") return `${slug}: ${work.kind === "baseline" ? "baseline" : "checks"}`;
  const { PAWL_CHUNK, PAWL_ATTEMPT } = work.env;
  return `${slug}: ${work.role}${PAWL_CHUNK ? ` of ${PAWL_CHUNK}` : ""}, attempt ${PAWL_ATTEMPT}`;
}

async function deliver(task: Task, { host: { exchange }, benches, signal, onNotice }: Shift): Promise<boolean> {
  const { run, parcel, key } = readFormat(ticketSchema, task.input());
  const folder = folderOf(run);
  const job = readFormat(jobSchema, unseal(await persistently(() => exchange.receive(folder, parcel)), key));
  onNotice(`${titleOf(job)}: started.`);
  return benches.use(job, async (bench) => {
    const live = { signal: AbortSignal.any([signal, task.signal]), progress: task.progress };
    const { reply, commits, hold } = await perform(bench, job, live);
    if (task.stopped === "lost") throw new Error("The server has given this worker up.");
    const data = seal(reply, key);
    const arrived = await task.complete(await persistently(() => exchange.send(folder, { data, commits }, bench.repo)));
    if (arrived && hold !== undefined) await bench.agents.release(hold);
    const ending = reply.fault ? `failed. ${reply.fault.message}` : "done.";
    onNotice(`${titleOf(job)}: ${arrived ? ending : "too late, as the server had given this worker up."}`);
    return arrived;
  });
}

/** Does one job and tells the server how it went. Resolves to whether its reply arrived, and never rejects. */
export async function serve(task: Task, shift: Shift): Promise<boolean> {
  try {
    return await deliver(task, shift);
  } catch (error) {
    const { name, message } = error as Error;
    const wasCutShort = error === shift.signal.reason || error === task.signal.reason;
    const reason = wasCutShort ? "It was stopped." : message.slice(0, LONGEST_FAILURE);
    shift.onNotice(`${task.id}: no reply. ${reason}`);
    await task.fail(name, shift.host.redact(reason)).catch((unheard: Error) => shift.onNotice(unheard.message));
    return false;
  }
}
