import { execa, type ResultPromise } from "execa";

export type Environment = Record<string, string | undefined>;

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
export const DURABLE = ["-c", "core.fsync=committed,reference", "-c", "core.fsyncMethod=batch"];

export interface GitContext {
  cwd: string;
  env?: Environment;
  /** `key=value` pairs of git config. */
  settings?: string[];
}

export interface CallOptions {
  input?: string | Uint8Array;
  env?: Environment;
  /** The exit codes that are answers, not failures. Default: 0 alone. */
  answers?: number[];
}

export interface GitOutput {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

type GitProcess = ResultPromise<{ encoding: "buffer"; reject: false }>;

/** Runs plumbing through execa: simple-git hides exit code 1 and waits after commands that print nothing. */
export class Git {
  readonly context: GitContext;

  constructor(context: GitContext) {
    this.context = context;
  }

  /** The same settings, in another folder or with more variables. */
  with({ cwd, env }: Partial<GitContext>): Git {
    return new Git({ ...this.context, cwd: cwd ?? this.context.cwd, env: { ...this.context.env, ...env } });
  }

  start(args: string[], options: CallOptions = {}): GitProcess {
    const settings = [...SETTINGS, ...(this.context.settings ?? [])].flatMap((setting) => ["-c", setting]);
    return execa("git", [...settings, ...args], {
      cwd: this.context.cwd,
      env: {
        ...withoutGitVariables(process.env),
        LC_ALL: "C",
        GIT_TERMINAL_PROMPT: "0",
        GIT_LITERAL_PATHSPECS: "1",
        GIT_NO_REPLACE_OBJECTS: "1",
        ...this.context.env,
        ...options.env,
      },
      extendEnv: false,
      // In a group of its own, so that Ctrl-C does not cut a ref or index update short.
      detached: true,
      input: options.input,
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 2 ** 31 - 1,
      reject: false,
    });
  }

  async run(args: string[], options: CallOptions = {}): Promise<GitOutput> {
    const { exitCode, stdout, stderr, originalMessage } = await this.start(args, options);
    const errorText = Buffer.from(stderr ?? [])
      .toString()
      .trim();
    if (exitCode === undefined || !(options.answers ?? [0]).includes(exitCode)) {
      const name = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
      throw new GitError(`git ${name} failed: ${errorText || originalMessage || `exit code ${exitCode}`}`);
    }
    return { exitCode, stdout: Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length), stderr: errorText };
  }

  async text(args: string[], options?: CallOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, "");
  }

  /** The entries of NUL-separated output. */
  async list(args: string[], options?: CallOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split("\0").slice(0, -1);
  }
}
