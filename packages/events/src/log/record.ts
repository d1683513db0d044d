import { z } from "zod";
import { sha256 } from "../sha256";
import { LogDamagedError, LogVersionError } from "./errors";

export const FORMAT_VERSION = 1;

export type Phase = "staged" | "committed";

export interface TypedEvent {
  type: string;
}

/** One line of the log. */
export interface LogRecord<E> {
  version: number;
  /** 1, 2, 3...: also the line's number. */
  seq: number;
  time: string;
  type: string;
  event_id: string;
  attempt_id: string | null;
  /** The event's own id, unless the writer named a request. */
  request_id: string;
  phase: Phase;
  /** The committed event that this one corrects. */
  replaces?: string;
  /** The staged event that this one commits. */
  adopts?: string;
  /** The next record belongs to the same transaction, and neither counts without the other. */
  continues?: true;
  payload: E;
  payload_sha256: string;
  previous_hash: string | null;
  hash: string;
}

export type Receipt = Pick<LogRecord<unknown>, "seq" | "event_id" | "request_id" | "phase" | "payload_sha256" | "hash">;

/** The point just after a record. */
export interface Cursor {
  offset: number;
  seq: number;
  hash: string | null;
}

export const START: Cursor = { offset: 0, seq: 0, hash: null };

export interface Source<E> {
  file: string;
  schema: z.ZodType<E>;
}

export function receiptOf({ seq, event_id, request_id, phase, payload_sha256, hash }: LogRecord<unknown>): Receipt {
  return { seq, event_id, request_id, phase, payload_sha256, hash };
}

export function seal<E>(unsealed: Omit<LogRecord<E>, "hash">): LogRecord<E> {
  return { ...unsealed, hash: sha256(JSON.stringify(unsealed)) };
}

/** The hash is the last member of the line, and covers the line as it would be without it. */
function isSealed(line: string, hash: unknown): boolean {
  const ending = `,"hash":"${String(hash)}"}`;
  return line.endsWith(ending) && sha256(`${line.slice(0, -ending.length)}}`) === hash;
}

export function parseObject(line: string): object | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Checks that `value`, parsed from `line`, is the record that comes after `previous`. */
export function verify<E>({ file, schema }: Source<E>, line: string, value: object, previous: Cursor): LogRecord<E> {
  // A line that matches its hash is as a writer made it, so only the payload needs a schema.
  const record = value as LogRecord<E>;
  const seq = previous.seq + 1;
  if (record.version > FORMAT_VERSION) {
    throw new LogVersionError(file, seq, `its format is ${record.version}, and this one reads ${FORMAT_VERSION}`);
  }
  if (!isSealed(line, record.hash)) throw new LogDamagedError(file, seq, "the record does not match its hash");
  if (record.seq !== seq) throw new LogDamagedError(file, seq, `it holds record ${record.seq}`);
  if (record.previous_hash !== previous.hash) {
    throw new LogDamagedError(file, seq, "the record is not chained to the one before it");
  }
  const payload = schema.safeParse(record.payload);
  if (!payload.success) {
    const cause = z.prettifyError(payload.error).replace(/\s+/g, " ").slice(0, 300);
    throw new LogVersionError(file, seq, `its "${record.type}" event is not of a known shape (${cause})`);
  }
  record.payload = payload.data;
  return record;
}
