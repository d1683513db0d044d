import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../durable";
import { hasEnded, ownIdentity } from "./writer-identity";

// The lock is a folder that holds one entry, the holder's ticket. A folder can be renamed onto another only if that one
// is empty, and no ticket's name is used twice, so removing a dead holder's ticket can never evict a live holder.

const MAX_PAUSE_MS = 25;

function unless<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codes.includes(errorCode(error))) return undefined;
    throw error;
  }
}

function claim(lock: string, ticket: string): boolean {
  const offer = `${lock}.${ticket}`;
  fs.mkdirSync(path.join(offer, ticket), { recursive: true });
  try {
    fs.renameSync(offer, lock);
    return true;
  } catch (error) {
    fs.rmSync(offer, { recursive: true });
    if (["ENOTEMPTY", "EEXIST"].includes(errorCode(error))) return false;
    throw error;
  }
}

function vacate(lock: string, ticket: string): void {
  unless(["ENOENT"], () => fs.rmdirSync(path.join(lock, ticket)));
  unless(["ENOENT", "ENOTEMPTY", "EEXIST"], () => fs.rmdirSync(lock));
}

/** Whether the lock is free, once a dead holder is removed. */
function isFree(lock: string): boolean {
  const [ticket] = unless(["ENOENT"], () => fs.readdirSync(lock)) ?? [];
  if (ticket === undefined) return true;
  const since = fs.statSync(lock, { throwIfNoEntry: false })?.ctimeMs ?? Date.now();
  if (!hasEnded(ticket, Date.now() - since)) return false;
  vacate(lock, ticket);
  return true;
}

export async function withWriterLock<T>(file: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const lock = `${file}.lock`;
  const ticket = `${ownIdentity()}_${randomUUID()}`;
  for (let pause = 1; !(isFree(lock) && claim(lock, ticket)); pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    await sleep(pause * Math.random(), undefined, { signal });
  }
  try {
    return await work();
  } finally {
    vacate(lock, ticket);
  }
}
