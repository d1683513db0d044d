import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { withDiskCause } from "./full-disk";
import { type Environment, type GitOutput, launchGit } from "./launcher";

export type { Environment };

/** git failed, or a folder is not a repository that can be used. */
export class GitError extends Error {
  override name = "GitError";
}

// Set inside git hooks. They would point every command at the hook's repository.
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|NAMESPACE|GRAFT_FILE|SHALLOW_FILE|IMPLICIT_WORK_TREE|QUARANTINE_PATH|REPLACE_REF_BASE|CONFIG|CONFIG_PARAMETERS|\w+_PATHSPECS|(AUTHOR|COMMITTER)_DATE)$/;

/** The environment without the variables that tie git to one repository. */
export function withoutGitVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

function commonEnvironment(): Environment {
  return {
    ...withoutGitVariables(process.env),
    LC_ALL: "C",
    GIT_TERMINAL_PROMPT: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
  };
}

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "core.filesRefLockTimeout=3000",
  "core.packedRefsTimeout=3000",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** For commands whose result the event log will rely on after a power cut. */
export const DURABLE_SETTINGS = ["core.fsync=committed,reference", "core.fsyncMethod=batch"];
export const DURABLE = DURABLE_SETTINGS.flatMap((setting) => ["-c", setting]);

export interface GitContext {
  cwd: string;
  env?: Environment;
  /** `key=value` pairs of git config. */
  settings?: string[];
}

export interface CallOptions {
  /** With a promise, git starts while its input is still being made. */
  input?: string | Uint8Array | Promise<Uint8Array>;
  env?: Environment;
  /** The exit codes that are answers, not failures. Default: 0 alone. */
  answers?: number[];
  /** Ends git and what it has started. Only for commands that run a program of the user's and change no ref. */
  timeoutMs?: number;
}

interface GitProcess {
  child: ChildProcessWithoutNullStreams;
  /** Never rejects. A git that could not start, or was killed, has the exit code -1. */
  done: Promise<GitOutput>;
}

function collect(child: ChildProcessWithoutNullStreams): Promise<GitOutput> {
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on("data", (data: Buffer) => stdout.push(data));
  child.stderr.on("data", (data: Buffer) => stderr.push(data));
  // git need not read all of its input.
  child.stdin.on("error", () => {});
  child.on("error", (error) => stderr.push(Buffer.from(error.message)));
  return new Promise((resolve) => {
    child.on("close", (code) => {
      resolve({
        exitCode: code === null || code < 0 ? -1 : code,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString().trim(),
      });
    });
  });
}

/**
 * Runs plumbing with no library. A chunk takes dozens of calls of a few milliseconds each: execa adds about 3 ms to
 * each, and simple-git 50 ms to each that prints nothing. The `chunk` benchmark shows the sum.
 */
export class Git {
  readonly context: GitContext;

  constructor(context: GitContext) {
    this.context = context;
  }

  /** The same git, in another folder or with more variables or settings. */
  with({ cwd = this.context.cwd, env, settings = [] }: Partial<GitContext>): Git {
    return new Git({
      cwd,
      env: { ...this.context.env, ...env },
      settings: [...(this.context.settings ?? []), ...settings],
    });
  }

  settings(): string[] {
    return [...SETTINGS, ...(this.context.settings ?? [])];
  }

  environment(): Environment {
    return { ...commonEnvironment(), ...this.context.env };
  }

  #withSettings(args: string[]): string[] {
    return [...this.settings().flatMap((setting) => ["-c", setting]), ...args];
  }

  /** Leaves stdin open. */
  start(args: string[], options: CallOptions = {}): GitProcess {
    const child = spawn("git", this.#withSettings(args), {
      cwd: this.context.cwd,
      env: { ...this.environment(), ...options.env },
      // In a group of its own, so that Ctrl-C does not cut a ref or index update short.
      detached: true,
    });
    return { child, done: collect(child) };
  }

  async run(args: string[], options: CallOptions = {}): Promise<GitOutput> {
    const { input = "", env, timeoutMs, answers = [0] } = options;
    const launched =
      timeoutMs || input instanceof Promise
        ? undefined
        : await launchGit({
            args: this.#withSettings(args),
            cwd: this.context.cwd,
            env: { common: commonEnvironment(), own: { ...this.context.env, ...env } },
            input: typeof input === "string" ? Buffer.from(input) : input,
          });
    const { isLate, ...output } = launched ? { ...launched, isLate: false } : await this.#spawn(args, options);
    if (answers.includes(output.exitCode)) return output;
    const name = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    if (isLate)
      throw new GitError(`git ${name} did not end in time. A driver or a filter in your git config may hang.`);
    throw this.failure(`${name}`, output);
  }

  async #spawn(args: string[], options: CallOptions): Promise<GitOutput & { isLate: boolean }> {
    const { child, done } = this.start(args, options);
    try {
      child.stdin.write((await options.input) ?? "");
    } finally {
      child.stdin.end();
    }
    const { timeoutMs } = options;
    let isLate = false;
    const end = (): void => {
      isLate = true;
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has just ended.
      }
    };
    const timer = timeoutMs ? setTimeout(end, timeoutMs) : undefined;
    const output = await done;
    clearTimeout(timer);
    return { ...output, isLate };
  }

  failure(command: string, { stderr, exitCode }: GitOutput): GitError {
    const { cwd, env } = this.context;
    const complaint = withDiskCause(stderr, [cwd, env?.GIT_DIR, env?.GIT_OBJECT_DIRECTORY]);
    return new GitError(`git ${command} failed: ${complaint || `exit code ${exitCode}`}`);
  }

  async text(args: string[], options?: CallOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, "");
  }

  /** The entries of NUL-separated output. */
  async list(args: string[], options?: CallOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split("\0").slice(0, -1);
  }
}
