import fs from "node:fs";
import { LogDamagedError } from "./errors";
import { type Cursor, type LogRecord, parseObject, type Source, verify } from "./record";

const BLOCK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface Entry<E> {
  record: LogRecord<E>;
  after: Cursor;
}

interface Line {
  text: string;
  end: number;
}

function sizeOf(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** The whole lines between two offsets, a block at a time. */
async function* readLines(file: string, start: number, end: number): AsyncGenerator<Line[]> {
  const handle = await fs.promises.open(file, "r");
  try {
    let unfinished: Buffer[] = [];
    for (let offset = start; offset < end; ) {
      const space = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, end - offset));
      const block = space.subarray(0, (await handle.read(space, 0, space.length, offset)).bytesRead);
      if (block.length === 0) return;
      const lines: Line[] = [];
      let from = 0;
      for (let to = block.indexOf(NEWLINE); to !== -1; to = block.indexOf(NEWLINE, from)) {
        const last = block.subarray(from, to);
        const bytes = unfinished.length > 0 ? Buffer.concat([...unfinished, last]) : last;
        unfinished = [];
        from = to + 1;
        lines.push({ text: bytes.toString().trim(), end: offset + from });
      }
      if (from < block.length) unfinished.push(block.subarray(from));
      offset += block.length;
      yield lines;
    }
  } finally {
    await handle.close();
  }
}

async function* scanOnce<E>(source: Source<E>, from: Cursor): AsyncGenerator<Entry<E>[]> {
  const size = sizeOf(source.file);
  if (size < from.offset) throw new LogDamagedError(source.file, from.seq, "the file was cut short or removed");
  if (size === from.offset) return;
  let cursor = from;
  const entries: Entry<E>[] = [];
  const takeWhole = (): Entry<E>[] => entries.splice(0, entries.findLastIndex(({ record }) => !record.continues) + 1);
  for await (const lines of readLines(source.file, from.offset, size)) {
    try {
      for (const { text, end } of lines) {
        const value = parseObject(text);
        if (!value && end === size) break;
        if (!value) throw new LogDamagedError(source.file, cursor.seq + 1, "the line is not a JSON record");
        const record = verify(source, text, value, cursor);
        cursor = { offset: end, seq: record.seq, hash: record.hash };
        entries.push({ record, after: cursor });
      }
    } catch (error) {
      yield takeWhole();
      throw error;
    }
    yield takeWhole();
  }
}

/** The records of every whole transaction after `from`, in groups. A torn tail is left out. */
export async function* scan<E>(source: Source<E>, from: Cursor): AsyncGenerator<Entry<E>[]> {
  let cursor = from;
  let suspect: Cursor | undefined;
  while (true) {
    try {
      for await (const entries of scanOnce(source, cursor)) {
        cursor = entries.at(-1)?.after ?? cursor;
        yield entries;
      }
      return;
    } catch (error) {
      // Readers take no lock, so a writer may replace a torn tail between two reads. Real damage is there twice.
      if (!(error instanceof LogDamagedError) || suspect === cursor) throw error;
      suspect = cursor;
    }
  }
}
