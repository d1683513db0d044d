import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { SnapshotOptions, Worktree } from "@pawl/git";
import {
  assertDiskWorks,
  type CommandResult,
  claimFolder,
  type Environment,
  type Lock,
  removeTree,
  runCommand,
  type Sandbox,
} from "@pawl/process";
import { emptyFolder } from "../files/file-walk";
import { aliasFolder, removeAlias } from "./alias";
import { BuildCaches } from "./build-caches";
import type { Checkout, CheckoutCommand } from "./checkout";
import { type CommandSetting, commandSettingOf } from "./command-setting";
import { Preparation, readRecord } from "./preparation";
import type { Recipe } from "./recipe";
import { claimPorts } from "./shared-locks";
import type { SlotContext } from "./slot-context";

const TEARDOWN_TIMEOUT_MS = 5 * 60_000;

/** One folder of a workspace: the files, their index, scratch space and a record of how they were prepared. */
export class Slot implements Checkout {
  readonly home: string;
  readonly dir: string;
  readonly scratchDir: string;
  readonly cacheDir: string;
  readonly #context: SlotContext;
  readonly #tmpDir: string;
  readonly #programsDir: string;
  readonly #preparation: Preparation;
  readonly #worktree: Worktree;
  readonly #caches: BuildCaches;
  readonly #ports: { port: number; lock: Lock };
  #setting: CommandSetting;
  /** What sandboxed commands write to the user's caches goes here. It outlasts the checkout, and serves a later one. */
  #downloads: { dir: string; lock: Lock } | undefined;

  /** Opens the slot in `home`, with whatever an earlier process left there. */
  constructor(context: SlotContext, home: string) {
    this.#context = context;
    this.home = home;
    this.dir = path.join(home, "tree");
    this.scratchDir = path.join(home, "scratch");
    this.cacheDir = path.join(home, "cache");
    this.#tmpDir = path.join(home, "tmp");
    this.#programsDir = path.join(home, "programs");
    const [indexFile, recordFile] = [path.join(home, "index"), path.join(home, "prepared.json")];
    this.#worktree = context.repo.worktree(this.dir, indexFile);
    this.#caches = new BuildCaches(
      { dir: this.dir, cacheDir: this.cacheDir, ownDir: path.join(home, "kept"), sharedDir: context.cacheDir },
      context,
    );
    const stored = readRecord(recordFile);
    this.#ports = claimPorts(stored?.port);
    this.#setting = this.#makeSetting();
    const site = {
      dir: this.dir,
      cacheDir: this.cacheDir,
      programsDir: this.#programsDir,
      indexFile,
      recordFile,
      port: this.#ports.port,
      worktree: this.#worktree,
      caches: this.#caches,
      setting: (): CommandSetting => this.#setting,
      places: (): string => `${this.seenDir} ${this.#downloads?.dir}`,
    };
    this.#preparation = new Preparation(context, site, stored);
  }

  #makeSetting(project?: Parameters<typeof commandSettingOf>[3]): CommandSetting {
    const { home, dir, scratchDir, cacheDir } = this;
    const folders = {
      home,
      dir,
      tmpDir: this.#tmpDir,
      programsDir: this.#programsDir,
      writable: [scratchDir, cacheDir],
    };
    return commandSettingOf(this.#context, folders, this.#ports.port, project);
  }

  get seenDir(): string {
    return this.#setting.seenDir;
  }

  get withheld(): Environment {
    return this.#context.variables.withheld;
  }

  get env(): Environment {
    return this.#setting.env;
  }

  get sandbox(): Sandbox | undefined {
    return this.#setting.sandbox;
  }

  /** Lower-case letters and digits, so that it is safe in a database's name. */
  static newId(): string {
    return `c${randomBytes(5).toString("hex")}`;
  }

  get isWhole(): boolean {
    return this.#preparation.isWhole;
  }

  get recipeKey(): string | undefined {
    return this.#preparation.recipeKey;
  }

  /** Makes the files those of a fresh checkout of `commit` after `copy` and `setup`. */
  async prepare(
    commit: string,
    recipe: Recipe,
    { head = commit, trustedBase, signal }: { head?: string; trustedBase?: string; signal?: AbortSignal },
  ): Promise<void> {
    const { repo } = this.#context;
    const [tree, tracked] = [await repo.treeOf(commit), await repo.listPaths(commit)];
    await Promise.all([this.scratchDir, this.#tmpDir].map(emptyFolder));
    const { confinement } = this.#context;
    this.#downloads ??= confinement && claimFolder(confinement.cachesDir);
    this.#setting = this.#makeSetting({ files: tracked, siblings: recipe.siblings, cachesDir: this.#downloads?.dir });
    await this.#preparation.prepare({ commit, head, tree }, recipe, signal);
    await this.#caches.restore(commit, (folder) => this.#preparation.setupOutput.includes(folder), trustedBase);
  }

  async run({ cwd = ".", env, isHiddenCheck, ...options }: CheckoutCommand): Promise<CommandResult> {
    const { sandbox } = this;
    const { hidden, heldOut } = this.#context;
    const staysHidden = (file: string): boolean => !isHiddenCheck || !heldOut.includes(file) || hidden.includes(file);
    const result = await runCommand({
      ...options,
      cwd: path.join(this.dir, cwd),
      env: { ...this.env, ...env },
      sandbox: sandbox && { ...sandbox, hidden: sandbox.hidden?.filter(staysHidden) },
    });
    assertDiskWorks(this.dir, result.exitCode === 0 ? "" : result.output);
    return result;
  }

  /** Keeps what the tools have compiled here for `commit`, as the start for later uses once it is trusted. */
  keepCaches(commit: string, isTrusted: boolean): Promise<void> {
    return this.#caches.keep(commit, isTrusted);
  }

  async changedTrackedFiles(): Promise<string[]> {
    return (await this.#worktree.modifiedFiles()).filter((file) => !this.#preparation.setupOutput.isUntouched(file));
  }

  snapshot(options?: SnapshotOptions): Promise<string> {
    // A copied file often holds secrets, so it stays out even after an edit.
    const wasCopied = (file: string): boolean =>
      this.#context.copies.has(file) && this.#preparation.setupOutput.includes(file);
    return this.#worktree.snapshot(
      (file) => wasCopied(file) || this.#caches.includes(file) || this.#preparation.setupOutput.isUntouched(file),
      options,
    );
  }

  /** Lets go of the ports and leaves the files. */
  close(): void {
    removeAlias(aliasFolder(path.basename(this.home)));
    this.#downloads?.lock.release();
    this.#ports.lock.release();
  }

  /** Runs `teardown` and deletes the slot. Resolves to a complaint if `teardown` failed. */
  async remove(): Promise<string | undefined> {
    const { teardown } = this.#context.config;
    if (teardown) fs.mkdirSync(this.#tmpDir, { recursive: true });
    const result =
      teardown && fs.existsSync(this.dir)
        ? await this.run({ command: teardown, timeoutMs: TEARDOWN_TIMEOUT_MS })
        : undefined;
    await removeTree(this.home);
    this.close();
    return result && result.exitCode !== 0
      ? `The teardown command \`${teardown}\` failed: ${result.output.trim().slice(-500)}`
      : undefined;
  }
}
