import { type Bench, faultOf, type Host } from "@pawl/runtime/internal";
import type { Job } from "../jobs/formats";

// A run's next job finds `setup` done. A worker is never told that a run has ended.
const IDLE_MS = 10 * 60_000;
// A backlog can start many runs in that time, and each bench holds whole checkouts.
const MOST_IDLE = 8;

interface Entry {
  bench: Promise<Bench>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** One bench for each sitting of a run, closed when it has been idle for a while. */
export class Benches {
  readonly #host: Host;
  readonly #onNotice: (text: string) => void;
  /** The one used last comes last. */
  readonly #open = new Map<string, Entry>();
  readonly #closing = new Set<Promise<void>>();

  constructor(host: Host, onNotice: (text: string) => void) {
    this.#host = host;
    this.#onNotice = onNotice;
  }

  async use<T>({ slug, sitting, config }: Job, work: (bench: Bench) => Promise<T>): Promise<T> {
    const key = JSON.stringify([sitting, config]);
    const entry = this.#open.get(key) ?? { bench: this.#host.openBench(slug, config), users: 0 };
    this.#open.delete(key);
    this.#open.set(key, entry);
    clearTimeout(entry.timer);
    entry.users++;
    let isSound = false;
    try {
      const bench = await entry.bench;
      const result = await work(bench);
      isSound = bench.agents.holds().length === 0;
      return result;
    } finally {
      // Closing saves the work that was not delivered.
      if (--entry.users === 0) entry.timer = setTimeout(() => this.#close(key), isSound ? IDLE_MS : 0);
      const idle = [...this.#open].filter(([, { users }]) => users === 0);
      for (const [oldKey] of idle.slice(0, -MOST_IDLE)) this.#close(oldKey);
    }
  }

  #close(key: string): void {
    const entry = this.#open.get(key);
    if (!entry) return;
    this.#open.delete(key);
    clearTimeout(entry.timer);
    const closing = entry.bench
      .then(
        (bench) => bench.close(),
        () => {},
      )
      .catch((error: unknown) => this.#onNotice(`Could not clean up: ${faultOf(error).message}`))
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  async close(): Promise<void> {
    for (const key of this.#open.keys()) this.#close(key);
    await Promise.all(this.#closing);
  }
}
