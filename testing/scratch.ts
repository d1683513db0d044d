// Throwaway folders and git repositories, removed when the test ends.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** A file's new content, a function of its old content, or `null` to delete it. */
export type Files = Record<string, string | Buffer | null | ((old: string) => string)>;

export function scratchDir(): string {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-test-")));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

export function writeFiles(dir: string, files: Files): void {
  for (const [name, change] of Object.entries(files)) {
    const file = path.join(dir, name);
    if (change === null) {
      fs.rmSync(file);
      continue;
    }
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof change === "function" ? change(fs.readFileSync(file, "utf8")) : change);
  }
}

export class ScratchRepo {
  readonly dir: string;
  /** The first commit, on `main`. */
  readonly base: string;

  constructor(files: Files, dir = path.join(scratchDir(), "repo")) {
    this.dir = dir;
    fs.mkdirSync(dir, { recursive: true });
    this.git("init", "-q", "-b", "main");
    this.base = this.commit(files, "Start");
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.dir, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trimEnd();
  }

  write(files: Files): void {
    writeFiles(this.dir, files);
  }

  read(name: string): string {
    return fs.readFileSync(path.join(this.dir, name), "utf8");
  }

  commit(files: Files, message = "Change"): string {
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Commits `files` on a new branch and returns to the current one. */
  branch(name: string, files: Files): string {
    this.git("checkout", "-q", "-b", name);
    const commit = this.commit(files, name);
    this.git("checkout", "-q", "-");
    return commit;
  }

  files(ref: string): string[] {
    return this.git("ls-tree", "-r", "--name-only", "-z", ref).split("\0").filter(Boolean);
  }
}

export async function until<T>(
  condition: () => T | Promise<T>,
  what: string,
  timeoutMs = 120_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  while (Date.now() < deadline) {
    const value = await condition();
    if (value) return value;
    await sleep(25);
  }
  throw new Error(`timed out waiting for ${what}`);
}

export function isAlive(pid: number): boolean {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })
      .trim()
      .startsWith("Z");
  } catch {
    return false;
  }
}
