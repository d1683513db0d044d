import { randomUUID } from "node:crypto";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { readLines, Tail } from "./output";
import { confine, isToolComplaint, type Launch } from "./sandbox/confine";
import type { Sandbox } from "./sandbox/rules";
import { start } from "./start";
import { type Environment, endTree, withTag } from "./tree";

export interface CommandOptions {
  /** A line for `sh`, or a program and its arguments, which no shell reads. */
  command: string | readonly string[];
  cwd: string;
  /** The whole environment. Default: this process's own. */
  env?: Environment;
  /** Written to stdin, which is then closed. A stream keeps stdin open until it ends. Default: an empty stdin. */
  input?: string | Readable;
  /** No deadline if 0 or not set. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Confines the command. Where there is no sandbox it is `not_started`: ask `probeSandbox` first. */
  sandbox?: Sandbox;
  onStdoutLine?: (line: string) => void;
  onStderrLine?: (line: string) => void;
}

export interface CommandResult {
  ended: "exited" | "timeout" | "cancelled" | "not_started";
  /** Null if a signal ended the command, or it never started. */
  exitCode: number | null;
  /** The last 64 Ki characters of each stream; `output` has both, as they arrived. */
  stdout: string;
  stderr: string;
  output: string;
  durationMs: number;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
// A process that escaped the tree can hold the pipes open for ever.
const DRAIN_MS = 2000;

function notRun(ended: CommandResult["ended"], message: string): CommandResult {
  return { ended, exitCode: null, stdout: "", stderr: message, output: message, durationMs: 0 };
}

/**
 * Runs a command in a process group of its own, with no terminal. However it ends, nothing that it started is left
 * running. A failure of the command is a result; only an error thrown by a line callback rejects.
 */
export async function runCommand(options: CommandOptions): Promise<CommandResult> {
  const { command, cwd, env = process.env, sandbox } = options;
  if (options.signal?.aborted) return notRun("cancelled", "");
  const plain = { argv: typeof command === "string" ? ["/bin/sh", "-c", command] : command, env };
  if (!sandbox) return supervise(plain, options);
  let confined: Launch;
  try {
    confined = confine(plain, sandbox, cwd);
  } catch (error) {
    return notRun("not_started", `Could not start the sandbox: ${(error as Error).message}`);
  }
  const result = await supervise(confined, options).finally(confined.dispose);
  return result.exitCode && isToolComplaint(result.output) ? notRun("not_started", result.output.trim()) : result;
}

async function supervise({ argv, env }: Launch, options: CommandOptions): Promise<CommandResult> {
  const { cwd, input, signal, timeoutMs } = options;
  const tag = randomUUID();
  const began = performance.now();
  const child = start(argv, { cwd, env: withTag(env, tag), hasInput: input !== undefined });
  if (child instanceof Promise) return notRun("not_started", `Could not start ${argv[0]}: ${await child}`);

  // A command need not read its input.
  child.stdin?.on("error", () => {});
  if (typeof input === "string") child.stdin?.end(input);
  else if (child.stdin) input?.pipe(child.stdin);

  const tails = { stdout: new Tail(), stderr: new Tail(), output: new Tail() };
  const closed = new Promise((resolve) => child.once("close", resolve));
  let timer: NodeJS.Timeout | undefined;
  let cancel = (): void => {};
  let callbackFault: { error: unknown } | undefined;
  const ended = await new Promise<CommandResult["ended"]>((resolve) => {
    cancel = () => resolve("cancelled");
    for (const [name, onLine] of [
      ["stdout", options.onStdoutLine],
      ["stderr", options.onStderrLine],
    ] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        tails[name].add(text);
        tails.output.add(text);
      });
      if (!onLine) continue;
      readLines(child[name], (line) => {
        try {
          onLine(line);
        } catch (error) {
          callbackFault ??= { error };
          cancel();
        }
      });
    }
    child.once("exit", () => resolve("exited"));
    signal?.addEventListener("abort", cancel);
    if (timeoutMs) timer = setTimeout(() => resolve("timeout"), Math.min(timeoutMs, LONGEST_TIMER_MS));
  });
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);

  await endTree(tag, child.pid);
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  if (callbackFault) throw callbackFault.error;
  return {
    ended,
    exitCode: ended === "exited" ? child.exitCode : null,
    stdout: tails.stdout.toString(),
    stderr: tails.stderr.toString(),
    output: tails.output.toString(),
    durationMs: Math.round(performance.now() - began),
  };
}
