import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { SnapshotOptions, TreeEntry, Worktree } from "@pawl/git";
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
import { z } from "zod";
import { emptyFolder, statOf } from "../files/file-walk";
import { aliasFolder, removeAlias } from "./alias";
import { BuildCaches } from "./build-caches";
import { type Checkout, type CheckoutCommand, SetupError } from "./checkout";
import { type CommandSetting, commandSettingOf } from "./command-setting";
import { linkPrograms } from "./downloaded-programs";
import { copiedFolders, stampFolders } from "./installed-copies";
import type { Recipe } from "./recipe";
import { SetupOutput, setupOutputSchema } from "./setup-output";
import { claimPorts } from "./shared-locks";
import type { SlotContext } from "./slot-context";

const SETUP_TIMEOUT_MS = 30 * 60_000;
const TEARDOWN_TIMEOUT_MS = 5 * 60_000;

const recordSchema = z.object({
  version: z.literal(1),
  port: z.number(),
  recipe: z.string(),
  tree: z.string(),
  /** The paths of the checkout and of its caches, both of which an install depends on. */
  places: z.string().optional(),
  /** The tracked folders that `setup` copied, and the stamp of their files. */
  copied: z.object({ folders: z.array(z.string()), stamp: z.string() }).optional(),
  leftovers: setupOutputSchema,
});

/** What a checkout is to hold, and what git inside it takes for HEAD. */
interface Target {
  commit: string;
  tree: string;
  head: string;
}

function readRecord(file: string): z.infer<typeof recordSchema> | undefined {
  try {
    return recordSchema.parse(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch {
    // Without a readable record the slot is prepared afresh.
    return undefined;
  }
}

/** One folder of a workspace: the files, their index, scratch space and a record of how they were prepared. */
export class Slot implements Checkout {
  readonly home: string;
  readonly dir: string;
  readonly scratchDir: string;
  readonly cacheDir: string;
  readonly #context: SlotContext;
  readonly #tmpDir: string;
  readonly #programsDir: string;
  readonly #indexFile: string;
  readonly #recordFile: string;
  readonly #worktree: Worktree;
  readonly #caches: BuildCaches;
  readonly #ports: { port: number; lock: Lock };
  #prepared: Pick<z.infer<typeof recordSchema>, "recipe" | "tree" | "places" | "copied"> | undefined;
  #setupOutput: SetupOutput;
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
    this.#indexFile = path.join(home, "index");
    this.#recordFile = path.join(home, "prepared.json");
    this.#worktree = context.repo.worktree(this.dir, this.#indexFile);
    this.#caches = new BuildCaches(
      { dir: this.dir, cacheDir: this.cacheDir, ownDir: path.join(home, "kept"), sharedDir: context.cacheDir },
      context,
    );
    const stored = readRecord(this.#recordFile);
    this.#ports = claimPorts(stored?.port);
    this.#setupOutput = new SetupOutput(this.#worktree, stored?.leftovers);
    // `setup` may have written the port into a file, so another port is another recipe.
    this.#prepared = stored && {
      tree: stored.tree,
      places: stored.places,
      copied: stored.copied,
      recipe: stored.port === this.#ports.port ? stored.recipe : "",
    };
    this.#setting = this.#makeSetting();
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

  get #places(): string {
    return `${this.seenDir} ${this.#downloads?.dir}`;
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

  /** Whether the files were prepared and are still there. */
  get isWhole(): boolean {
    return this.#prepared !== undefined && statOf(this.dir)?.isDirectory() === true && fs.existsSync(this.#indexFile);
  }

  get recipeKey(): string | undefined {
    return this.#prepared?.recipe;
  }

  /** Makes the files those of a fresh checkout of `commit` after `copy` and `setup`, reusing what is provably the same. */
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
    const target = { commit, head, tree };
    const isReused =
      this.#installHoldsFor(await repo.listFiles(commit), recipe) && (await this.#reuse(target, recipe, signal));
    if (!isReused) await this.#prepareAfresh(target, recipe, signal);
    await this.#caches.restore(commit, (folder) => this.#setupOutput.includes(folder), trustedBase);
  }

  #installHoldsFor(files: readonly TreeEntry[], recipe: Recipe): boolean {
    if (!this.isWhole || this.#prepared?.recipe !== recipe.key || this.#setupOutput.hasTrackedFiles) return false;
    if (this.#prepared.places !== this.#places) return false;
    const { copied } = this.#prepared;
    return copied !== undefined && copied.stamp === stampFolders(copied.folders, files);
  }

  /** Resolves to whether the files are now right with no new install. */
  async #reuse(target: Target, recipe: Recipe, signal?: AbortSignal): Promise<boolean> {
    const { repo, config, copies, toolchains, onRepeatedSetup } = this.#context;
    const tracked = await repo.listPaths(target.commit);
    const reset = (): Promise<boolean> => this.#reset(target.commit, target.head, this.#caches.folders(tracked));
    if (this.#prepared?.tree === target.tree) return reset();
    if (config.setup_inputs !== undefined) return !this.#setupOutput.hasLockfiles && reset();
    const built = this.#setupOutput.buildOutput(copies, toolchains);
    if (built[0] === undefined) return reset();
    // The manifest is an input of the recipe, so the checkout has it already.
    const command = toolchains
      .parts("checkout")
      .map(({ rebuild }) => rebuild?.(recipe.setup ?? "", this.dir, tracked))
      .find(Boolean);
    if (!command) {
      onRepeatedSetup(built[0]);
      return false;
    }
    this.#setupOutput.forget(built);
    fs.rmSync(this.#recordFile, { force: true });
    this.#prepared = this.#prepared && { ...this.#prepared, places: undefined };
    if (!(await reset()) || (await this.#runSetup(target.commit, command, signal)).exitCode !== 0) return false;
    // A dependency's own script may have made the file.
    if (!built.every((file) => statOf(path.join(this.dir, file)))) return false;
    this.#setupOutput = await SetupOutput.record(this.#worktree, toolchains);
    await this.#notePrepared(target, recipe);
    return true;
  }

  async #prepareAfresh(target: Target, recipe: Recipe, signal?: AbortSignal): Promise<void> {
    const { commit, head } = target;
    const hadFiles = this.isWhole;
    if (this.#prepared?.recipe !== recipe.key) await this.#caches.forget();
    await emptyFolder(this.cacheDir);
    this.#prepared = undefined;
    this.#setupOutput = new SetupOutput(this.#worktree);
    fs.rmSync(this.#recordFile, { force: true });
    if (!hadFiles || !(await this.#reset(commit, head, []))) {
      await Promise.all([this.dir, this.#indexFile].map(removeTree));
      await this.#worktree.checkOut(commit, head, this.#context.emptySubmodules);
    }
    const { repo, variables, toolchains } = this.#context;
    if (this.sandbox) await linkPrograms(this.#programsDir, await repo.listPaths(commit), variables.open, toolchains);
    await this.#copyAndSetUp(commit, recipe.setup, signal);
    await this.#notePrepared(target, recipe);
  }

  async #notePrepared({ commit, tree }: Target, recipe: Recipe): Promise<void> {
    const { repo, toolchains } = this.#context;
    const files = await repo.listFiles(commit);
    const tracked = files.map((file) => file.path);
    const folders = copiedFolders(this.dir, tracked, this.#setupOutput.untrackedFiles, toolchains);
    const copied = { folders, stamp: stampFolders(folders, files) };
    this.#prepared = { recipe: recipe.key, tree, places: this.#places, copied };
    const record = { version: 1, port: this.#ports.port, ...this.#prepared, leftovers: this.#setupOutput };
    fs.writeFileSync(this.#recordFile, JSON.stringify(record));
  }

  /** Resolves to whether the files are now exactly the commit, what `setup` left and the `spared` folders. */
  async #reset(commit: string, head: string, spared: readonly string[]): Promise<boolean> {
    // Later files inside a submodule would not be found.
    if (fs.existsSync(path.join(this.dir, ".gitmodules")) || !(await this.#setupOutput.removeLaterFiles(spared)))
      return false;
    await this.#worktree.checkOut(commit, head, this.#context.emptySubmodules);
    this.#setupOutput.restoreLockfiles();
    return true;
  }

  async #copyAndSetUp(commit: string, setup: string | undefined, signal?: AbortSignal): Promise<void> {
    const { repo, copies } = this.#context;
    for (const file of copies.keys()) {
      const target = path.join(this.dir, file);
      // A tracked file is the commit's to decide.
      if (!statOf(target)) fs.cpSync(path.join(repo.origin.root, file), target, { dereference: true });
    }
    if (setup) {
      const result = await this.#runSetup(commit, setup, signal);
      if (result.exitCode !== 0) throw new SetupError(setup, result);
    }
    if (setup || copies.size > 0)
      this.#setupOutput = await SetupOutput.record(this.#worktree, this.#context.toolchains);
  }

  async #runSetup(commit: string, command: string, signal?: AbortSignal): Promise<CommandResult> {
    const result = await this.#context.running.during(
      { name: "setup", command, why: "to prepare a checkout", commit },
      () => runCommand({ ...this.#setting.forSetup, command, cwd: this.dir, timeoutMs: SETUP_TIMEOUT_MS, signal }),
    );
    signal?.throwIfAborted();
    assertDiskWorks(this.dir, result.exitCode === 0 ? "" : result.output);
    return result;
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
    return (await this.#worktree.modifiedFiles()).filter((file) => !this.#setupOutput.isUntouched(file));
  }

  snapshot(options?: SnapshotOptions): Promise<string> {
    // A copied file often holds secrets, so it stays out even after an edit.
    const wasCopied = (file: string): boolean => this.#context.copies.has(file) && this.#setupOutput.includes(file);
    return this.#worktree.snapshot(
      (file) => wasCopied(file) || this.#caches.includes(file) || this.#setupOutput.isUntouched(file),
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
