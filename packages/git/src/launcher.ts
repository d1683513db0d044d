// Node copies its own memory map to start a program, which takes longer than most of git's plumbing does. A shell that
// stays open starts git sooner. The `graph-quick` and `chunk` benchmarks show the sum.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import path from "node:path";
import type { Readable } from "node:stream";

export type Environment = Record<string, string | undefined>;

export interface Launch {
  args: readonly string[];
  cwd: string;
  /** What many calls share, and what this one adds to it. */
  env: { common: Environment; own: Environment };
  input: Uint8Array;
}

export interface GitOutput {
  /** -1 for a git that could not start, or was killed. */
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

const MOST_INPUT_BYTES = 4096;
const MOST_IDLE = 3;
const NOT_STARTED = 999;
/** The variables that a shell passes on and is not steered by. bash takes functions and options from the others. */
const PLAIN_VARIABLE = /^(?!SHELLOPTS$|DYLD_)[A-Za-z_]\w*$/;

/** A shell adds 128 to the number of a signal. git itself ends with 129 for bad usage. */
const wasKilled = (status: number): boolean => status > 129 && status <= 192;

export const shellQuote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** What comes before `mark`, and the three digits after it. No status if the stream ends first. */
function readUntil(stream: Readable, mark: string): Promise<{ bytes: Buffer; status?: number }> {
  const ending = new RegExp(`${mark}(\\d{3})`);
  const parts: Buffer[] = [];
  let tail = "";
  return new Promise((resolve) => {
    const finish = (found?: RegExpExecArray): void => {
      stream.off("data", take).off("close", close);
      const bytes = Buffer.concat(parts);
      resolve(found ? { bytes: bytes.subarray(0, bytes.lastIndexOf(mark)), status: Number(found[1]) } : { bytes });
    };
    const close = (): void => finish();
    const take = (data: Buffer): void => {
      parts.push(data);
      tail = `${tail.slice(-mark.length - 3)}${data.toString("latin1")}`;
      const found = ending.exec(tail);
      if (found) finish(found);
    };
    stream.on("data", take).on("close", close);
  });
}

function scriptOf({ args, cwd, env, input }: Launch, mark: string): string {
  const variables = Object.entries(env.own).map(([name, value]) =>
    value === undefined ? `unset ${shellQuote(name)};` : `export ${shellQuote(`${name}=${value}`)};`,
  );
  const escaped = Array.from(input, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const dir = shellQuote(path.resolve(cwd));
  const git = `(cd -P ${dir} || exit; ${variables.join(" ")} exec git ${args.map(shellQuote).join(" ")})`;
  const command = escaped ? `printf '${escaped}' 2>/dev/null | ${git}` : `${git} </dev/null`;
  const run = `${command}; printf '${mark}%03d' $?`;
  return `if [ -x ${dir}/. ] && command -v git >/dev/null; then ${run}; else printf ${mark}${NOT_STARTED}; fi; printf '${mark}000' >&2\n`;
}

class Shell {
  readonly envKey: string;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor(env: Environment) {
    this.envKey = JSON.stringify(env);
    // In a group of its own, so that Ctrl-C does not cut a ref or index update short. It ends when its input does.
    this.#child = spawn("/bin/sh", [], { cwd: "/", env, detached: true });
    this.#child.on("error", () => {}).unref();
    this.#child.stdin.on("error", () => {});
  }

  get isOpen(): boolean {
    return this.#child.stdout.readable && this.#child.stderr.readable;
  }

  async run(launch: Launch): Promise<{ status?: number; stdout: Buffer; stderr: Buffer }> {
    const { stdin, stdout, stderr } = this.#child;
    // New for each call, so that no file's content can pass for the end.
    const mark = randomUUID();
    const streams = [stdout, stderr] as Socket[];
    for (const stream of streams) stream.ref();
    stdin.write(scriptOf(launch, mark));
    const [out, errors] = await Promise.all([readUntil(stdout, mark), readUntil(stderr, mark)]);
    for (const stream of streams) stream.unref();
    return { status: out.status, stdout: out.bytes, stderr: errors.bytes };
  }

  close(): void {
    this.#child.stdin.end();
  }
}

const idle: Shell[] = [];

function takeShell(env: Environment): Shell {
  for (let shell = idle.pop(); shell; shell = idle.pop()) {
    if (shell.isOpen && shell.envKey === JSON.stringify(env)) return shell;
    shell.close();
  }
  return new Shell(env);
}

/** Runs git to its end. Nothing if git was not started, since the call does not suit a shell or the shell could not. */
export async function launchGit(launch: Launch): Promise<GitOutput | undefined> {
  const { args, cwd, env, input } = launch;
  if (!Object.keys({ ...env.common, ...env.own }).every((name) => PLAIN_VARIABLE.test(name))) return undefined;
  // A shell would drop a NUL without a word.
  if (input.length > MOST_INPUT_BYTES || [...args, cwd, ...Object.values(env.own)].join("").includes("\0"))
    return undefined;
  const shell = takeShell(env.common);
  const { status = -1, stdout, stderr } = await shell.run(launch);
  if (idle.length < MOST_IDLE) idle.push(shell);
  else shell.close();
  if (status === NOT_STARTED) return undefined;
  return { exitCode: wasKilled(status) ? -1 : status, stdout, stderr: stderr.toString().trim() };
}
