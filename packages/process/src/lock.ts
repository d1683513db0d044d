import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { birthMark } from "./process-table";

// A lock is a folder with one entry, named after its holder. Renaming a folder onto it succeeds only while it is
// empty, and a dead holder is removed by its own name, so two processes that both find it dead cannot both win.

export interface Lock {
  release(): void;
}

const POLL_MS = 50;

function holderName(pid: number): string {
  return `${pid}_${encodeURIComponent(birthMark(pid) ?? "")}`;
}

function holders(lockPath: string): { name: string; pid: number; alive: boolean }[] {
  try {
    return fs.readdirSync(lockPath).map((name) => {
      const pid = Number.parseInt(name, 10);
      return { name, pid, alive: name === holderName(pid) };
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

/** The id of the live process that holds the lock, if any. */
export function lockHolder(lockPath: string): number | undefined {
  return holders(lockPath).find(({ alive }) => alive)?.pid;
}

/** Takes the lock unless a live process on this machine holds it. A holder's death frees it. */
export function tryLock(lockPath: string): Lock | undefined {
  for (const { name, alive } of holders(lockPath)) {
    if (alive) return undefined;
    fs.rmSync(path.join(lockPath, name), { recursive: true, force: true });
  }
  const name = holderName(process.pid);
  const claim = `${lockPath}.${randomUUID()}`;
  fs.mkdirSync(path.join(claim, name), { recursive: true });
  try {
    fs.renameSync(claim, lockPath);
  } catch (error) {
    fs.rmSync(claim, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
  let held = true;
  return {
    release() {
      if (held) fs.rmSync(path.join(lockPath, name), { recursive: true, force: true });
      held = false;
    },
  };
}

/** Takes the first of the numbered folders in `parent` that no live process holds, making it if need be. */
export function claimFolder(parent: string): { dir: string; lock: Lock } {
  for (let number = 1; ; number++) {
    const dir = path.join(parent, String(number));
    const lock = tryLock(`${dir}.lock`);
    if (!lock) continue;
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
    return { dir, lock };
  }
}

/** Waits for the lock, and holds it while `work` runs. */
export async function withLock<T>(lockPath: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let lock = tryLock(lockPath);
  while (!lock) {
    await sleep(POLL_MS, undefined, { signal });
    lock = tryLock(lockPath);
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}
