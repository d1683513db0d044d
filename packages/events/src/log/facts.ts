import type { LogRecord } from "./record";

/** The records that count: committed, and replaced by no other. A correction takes the place of what it corrects. */
export function currentFacts<E>(records: Iterable<LogRecord<E>>): LogRecord<E>[] {
  const facts: LogRecord<E>[] = [];
  const places = new Map<string | undefined, number>();
  for (const record of records) {
    if (record.phase !== "committed") continue;
    const place = places.get(record.replaces) ?? facts.length;
    places.set(record.event_id, place);
    facts[place] = record;
  }
  return facts;
}
