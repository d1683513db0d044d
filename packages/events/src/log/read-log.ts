import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { type LogRecord, START } from "./record";
import { scan } from "./scan";

const POLL_MS = 100;

export interface ReadLogOptions<E> {
  file: string;
  schema: z.ZodType<E>;
  /** Leave out the records up to this `seq`. */
  after?: number;
  /** Wait for further records, until `signal` aborts. */
  follow?: boolean;
  /** Ends the iteration, with no error. */
  signal?: AbortSignal;
}

/** Reads a log without locking or writing. A file that does not exist yet is an empty log. */
export async function* readLog<E>(options: ReadLogOptions<E>): AsyncGenerator<LogRecord<E>> {
  const { after = 0, follow, signal } = options;
  let cursor = START;
  while (!signal?.aborted) {
    for await (const entries of scan(options, cursor)) {
      for (const entry of entries) {
        if (signal?.aborted) return;
        cursor = entry.after;
        if (entry.record.seq > after) yield entry.record;
      }
    }
    if (!follow) return;
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
  }
}
