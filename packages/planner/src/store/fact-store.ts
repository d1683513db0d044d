import { isDeepStrictEqual } from "node:util";
import {
  type AppendOptions,
  type BlobStore,
  createRedactor,
  currentFacts,
  EventLog,
  type LogRecord,
  type Receipt,
  redactStrings,
} from "@pawl/events";
import { type EventOf, type PlanningEvent, planningEventSchema, type StoredEvent, storedEventSchema } from "./events";
import { type Entry, type Fact, type FactKind, nameOf } from "./facts";

const LARGEST_INLINE = 16 * 1024;

export type FactRecord = LogRecord<EventOf<"fact_recorded">>;

/** One event log, read as a set of facts. */
export class FactStore {
  readonly #log: EventLog<StoredEvent>;
  readonly #blobs: BlobStore;
  readonly #redact = createRedactor();
  readonly #unread: LogRecord<StoredEvent>[];
  readonly #records: LogRecord<PlanningEvent>[] = [];
  #reading: Promise<void> = Promise.resolve();

  private constructor(log: EventLog<StoredEvent>, unread: LogRecord<StoredEvent>[], blobs: BlobStore) {
    this.#log = log;
    this.#unread = unread;
    this.#blobs = blobs;
  }

  static async open(file: string, blobs: BlobStore): Promise<FactStore> {
    const unread: LogRecord<StoredEvent>[] = [];
    const log = await EventLog.open({ file, schema: storedEventSchema, onRecord: (record) => unread.push(record) });
    const store = new FactStore(log, unread, blobs);
    await store.#read();
    return store;
  }

  events<T extends PlanningEvent["type"]>(type: T, { since }: { since?: PlanningEvent["type"] } = {}): EventOf<T>[] {
    return this.#records
      .slice(this.#records.findLastIndex(({ payload }) => payload.type === since) + 1)
      .flatMap(({ payload }) => (payload.type === type ? [payload as EventOf<T>] : []));
  }

  last<T extends PlanningEvent["type"]>(type: T): EventOf<T> | undefined {
    return this.events(type).at(-1);
  }

  /** Every fact ever recorded, staged and replaced ones too. */
  history(): FactRecord[] {
    return this.#records.filter((record): record is FactRecord => record.payload.type === "fact_recorded");
  }

  current(): Fact[] {
    return currentFacts(this.history()).map(({ payload }) => payload.fact);
  }

  facts<K extends FactKind>(kind: K): Entry<K>[] {
    return this.current().flatMap((fact) => (fact.kind === kind ? [fact.entry as Entry<K>] : []));
  }

  find(kind: FactKind, name: string): FactRecord | undefined {
    return currentFacts(this.history()).find(({ payload: { fact } }) => fact.kind === kind && nameOf(fact) === name);
  }

  /** The staged facts that wait to be adopted. */
  staged(): FactRecord[] {
    const history = this.history();
    const adopted = new Set(history.map(({ adopts }) => adopts));
    return history.filter(({ phase, event_id }) => phase === "staged" && !adopted.has(event_id));
  }

  async note(event: PlanningEvent, options?: AppendOptions): Promise<Receipt> {
    const json = JSON.stringify(event);
    const inline = json.length <= LARGEST_INLINE && JSON.stringify(redactStrings(event, this.#redact)) === json;
    const stored: StoredEvent = inline ? event : { type: "in_blob", of: event.type, blob: await this.#blobs.put(json) };
    const receipt = await this.#log.append(stored, options);
    await this.#read();
    return receipt;
  }

  /** Makes `fact` the current one of its name, unless it already is. */
  async put(fact: Fact): Promise<void> {
    const earlier = this.find(fact.kind, nameOf(fact));
    if (isDeepStrictEqual(earlier?.payload.fact, fact)) return;
    await this.note({ type: "fact_recorded", fact }, { replaces: earlier?.event_id });
  }

  async adopt(eventId: string, attemptId: string): Promise<Receipt> {
    const receipt = await this.#log.adopt(eventId, { attemptId });
    await this.#read();
    return receipt;
  }

  #read(): Promise<void> {
    this.#reading = this.#reading.then(async () => {
      for (const { payload, ...record } of this.#unread.splice(0)) {
        const event =
          payload.type === "in_blob"
            ? planningEventSchema.parse(JSON.parse(await this.#blobs.get(payload.blob)))
            : payload;
        this.#records.push({ ...record, payload: event });
      }
    });
    return this.#reading;
  }
}
