import { type ChildProcessByStdio, spawn } from "node:child_process";
import fs from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Environment } from "./tree";

type Child = ChildProcessByStdio<Writable | null, Readable, Readable> & { pid: number };

/** Starts a program in a process group of its own. If it cannot, the result is a promise of the reason. */
export function start(
  [file = "", ...args]: readonly string[],
  { cwd, env, hasInput }: { cwd: string; env: Environment; hasInput: boolean },
): Child | Promise<string> {
  // The system's error for a missing folder names the program instead.
  const reasonOf = (error: Error): string => (fs.existsSync(cwd) ? error.message : `the folder ${cwd} does not exist`);
  try {
    const child = spawn(file, args, {
      cwd,
      env,
      detached: true,
      stdio: [hasInput ? "pipe" : "ignore", "pipe", "pipe"],
    });
    if (child.pid !== undefined) return child as Child;
    return new Promise((resolve) => child.once("error", (error) => resolve(reasonOf(error))));
  } catch (error) {
    return Promise.resolve(reasonOf(error as Error));
  }
}
