import { type Cursor, type LogRecord, type Source, START } from "./record";
import { scan } from "./scan";

/** Finds earlier records by id. It holds positions, not events, and reads nothing until a write first needs it. */
export class RecordIndex<E> {
  readonly #source: Source<E>;
  #cursor = START;
  readonly #events = new Map<string, Cursor>();
  readonly #requests = new Map<string, Cursor>();
  readonly #adoptions = new Map<string, Cursor>();
  readonly #replacements = new Map<string, string>();

  constructor(source: Source<E>) {
    this.#source = source;
  }

  async update(): Promise<void> {
    for await (const entries of scan(this.#source, this.#cursor)) {
      for (const { record, after } of entries) {
        this.#events.set(record.event_id, this.#cursor);
        if (record.request_id !== record.event_id) this.#requests.set(record.request_id, this.#cursor);
        if (record.adopts) this.#adoptions.set(record.adopts, this.#cursor);
        if (record.replaces && record.phase === "committed") this.#replacements.set(record.replaces, record.event_id);
        this.#cursor = after;
      }
    }
  }

  event(eventId: string): Promise<LogRecord<E> | undefined> {
    return this.#recordAfter(this.#events.get(eventId));
  }

  request(requestId: string): Promise<LogRecord<E> | undefined> {
    return this.#recordAfter(this.#requests.get(requestId) ?? this.#events.get(requestId));
  }

  adoptionOf(eventId: string): Promise<LogRecord<E> | undefined> {
    return this.#recordAfter(this.#adoptions.get(eventId));
  }

  replacementOf(eventId: string): string | undefined {
    return this.#replacements.get(eventId);
  }

  async #recordAfter(cursor: Cursor | undefined): Promise<LogRecord<E> | undefined> {
    if (!cursor) return undefined;
    for await (const [entry] of scan(this.#source, cursor)) if (entry) return entry.record;
    return undefined;
  }
}
