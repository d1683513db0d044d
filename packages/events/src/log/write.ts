import fs from "node:fs/promises";
import path from "node:path";
import { PRIVATE_FILE, syncFolder, writeWhole } from "../durable";
import { sha256 } from "../sha256";
import type { Cursor, LogRecord } from "./record";

async function setAsideTornTail(file: string, handle: fs.FileHandle, end: Cursor): Promise<void> {
  const { size } = await handle.stat();
  if (size === end.offset) return;
  const tail = Buffer.alloc(size - end.offset);
  await handle.read(tail, 0, tail.length, end.offset);
  await writeWhole(`${file}.torn-${end.seq + 1}-${sha256(tail).slice(0, 8)}`, tail);
  await handle.truncate(end.offset);
}

/** Writes `records` after the last whole transaction, which ends at `end`. The caller holds the lock. */
export async function writeRecords(file: string, end: Cursor, records: LogRecord<unknown>[]): Promise<void> {
  const handle = await fs.open(file, "a+", PRIVATE_FILE);
  try {
    await setAsideTornTail(file, handle, end);
    try {
      await handle.appendFile(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    } catch (error) {
      // No reader has counted the part that was written. If it cannot be removed, it is a torn tail.
      await handle.truncate(end.offset).catch(() => undefined);
      throw error;
    }
    await handle.datasync();
    if (end.offset === 0) await syncFolder(path.dirname(file));
  } finally {
    await handle.close();
  }
}
