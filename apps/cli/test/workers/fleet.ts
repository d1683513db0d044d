// A repository with a bare remote, and workers that each have a clone and a state folder of their own.

import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { until } from "../../../../testing/scratch";
import { CLI, World } from "../world";

const git = (cwd: string, ...args: string[]): string =>
  execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26, stdio: ["ignore", "pipe", "pipe"] }).trim();

export class Fleet extends World {
  readonly remote = path.join(this.root, "remote.git");

  constructor(temporal: object, config: object = {}) {
    super({ ...config, temporal: { task_queue: `test-${randomUUID()}`, ...temporal } });
    git(this.root, "clone", "-q", "--bare", this.repo.dir, this.remote);
    this.repo.git("remote", "add", "origin", this.remote);
  }

  inRemote(...args: string[]): string {
    return git(this.remote, ...args);
  }

  get remoteRefs(): string[] {
    return this.inRemote("for-each-ref", "--format=%(refname)").split("\n");
  }

  /** Starting one of the same name again uses the same clone. Its agents see its name as `$WORKER`. */
  async worker(name: string, { flags = [] as string[], env = {}, again = false } = {}) {
    const clone = path.join(this.root, name);
    if (!again) git(this.root, "clone", "-q", "--no-local", this.remote, clone);
    const machine = {
      cwd: clone,
      env: { ...this.env, XDG_STATE_HOME: path.join(this.root, `${name}-state`), WORKER: name, ...env },
    };
    const child = spawn(process.execPath, [CLI, "worker", "--name", name, "--json", ...flags], machine);
    const gc = async (...args: string[]) =>
      JSON.parse((await promisify(execFile)(process.execPath, [CLI, "gc", "--json", ...args], machine)).stdout);
    const closed = once(child, "close");
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const)
      child[stream].on("data", (text) => {
        output[stream] += text;
      });
    const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return (await closed)[0];
    };
    onTestFinished(async () => void (await stop()));
    await until(() => output.stderr.includes("is ready") || child.exitCode !== null, `the worker ${name}`);
    if (child.exitCode !== null) throw new Error(output.stderr + output.stdout);
    return { clone, output, stop, gc, git: (...args: string[]) => git(clone, ...args) };
  }

  /** The worker that took each call of a chunk or role. */
  workersOf(key: string): (string | undefined)[] {
    return this.script.calls(key).map(({ env }) => /^WORKER=(.*)$/m.exec(env)?.[1]);
  }
}
