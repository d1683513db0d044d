import type { CommandOptions, CommandResult, Environment, Sandbox } from "@pawl/process";

/** `setup` failed, so nothing can run on that commit. */
export class SetupError extends Error {
  override name = "SetupError";

  constructor(command: string, result: CommandResult) {
    const ending = result.ended === "timeout" ? "timed out" : `failed with exit code ${result.exitCode}`;
    const output = result.output.trim().slice(-2000);
    super(
      `The setup command \`${command}\` ${ending}. Mend it, or set \`setup\` in pawl.yaml.${output && `\n${output}`}`,
    );
  }
}

export type CheckoutCommand = Omit<CommandOptions, "cwd" | "sandbox"> & {
  /** From the top of the checkout. */
  cwd?: string;
};

/** A prepared checkout, lent by a `Workspace`. */
export interface Checkout {
  readonly dir: string;
  /** An empty, writable folder outside the files. */
  readonly scratchDir: string;
  /** A writable folder outside the files, for tools' caches. It holds only what a trusted commit's checks left. */
  readonly cacheDir: string;
  /** The whole environment of commands that run here. */
  readonly env: Environment;
  readonly sandbox: Sandbox | undefined;
  /** Runs a command here, inside the sandbox if there is one. Its `env` is added to the checkout's. */
  run(command: CheckoutCommand): Promise<CommandResult>;
  /** Tracked files that changed since `setup`. */
  changedTrackedFiles(): Promise<string[]>;
  /** The tree of the files as they are now, without what `copy` and `setup` left. */
  snapshot(): Promise<string>;
}
