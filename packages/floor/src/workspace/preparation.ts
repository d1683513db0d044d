// Makes a slot's files those of a fresh checkout after `copy` and `setup`, reusing what is provably the same.

import fs from "node:fs";
import path from "node:path";
import type { TreeEntry, Worktree } from "@pawl/git";
import { assertDiskWorks, type CommandResult, removeTree, runCommand } from "@pawl/process";
import { z } from "zod";
import { emptyFolder, statOf } from "../files/file-walk";
import type { BuildCaches } from "./build-caches";
import { SetupError } from "./checkout";
import type { CommandSetting } from "./command-setting";
import { linkPrograms } from "./downloaded-programs";
import { copiedFolders, stampFolders } from "./installed-copies";
import type { Recipe } from "./recipe";
import { SetupOutput, setupOutputSchema } from "./setup-output";
import type { SlotContext } from "./slot-context";

const SETUP_TIMEOUT_MS = 30 * 60_000;

const recordSchema = z.object({
  version: z.literal(1),
  port: z.number(),
  recipe: z.string(),
  tree: z.string(),
  /** The paths of the checkout and of its caches, both of which an install depends on. */
  places: z.string().optional(),
  /** The tracked folders that `setup` copied, and the stamp of their files. */
  copied: z.object({ folders: z.array(z.string()), stamp: z.string() }).optional(),
  /** A recipe whose build was seen to alter the installed packages, so that each tree needs its own install. */
  installsAnew: z.string().optional(),
  leftovers: setupOutputSchema,
});

/** What a checkout is to hold, and what git inside it takes for HEAD. */
interface Target {
  commit: string;
  tree: string;
  head: string;
}

export function readRecord(file: string): z.infer<typeof recordSchema> | undefined {
  try {
    return recordSchema.parse(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch {
    // Without a readable record the slot is prepared afresh.
    return undefined;
  }
}

/** The slot that is prepared. */
interface Site {
  dir: string;
  cacheDir: string;
  programsDir: string;
  indexFile: string;
  recordFile: string;
  port: number;
  worktree: Worktree;
  caches: BuildCaches;
  setting(): CommandSetting;
  /** The paths that an install depends on, as one text. */
  places(): string;
}

export class Preparation {
  setupOutput: SetupOutput;
  readonly #context: SlotContext;
  readonly #site: Site;
  #prepared: Pick<z.infer<typeof recordSchema>, "recipe" | "tree" | "places" | "copied"> | undefined;
  #installsAnew: string | undefined;

  constructor(context: SlotContext, site: Site, stored: z.infer<typeof recordSchema> | undefined) {
    this.#context = context;
    this.#site = site;
    this.#installsAnew = stored?.installsAnew;
    this.setupOutput = new SetupOutput(site.worktree, stored?.leftovers);
    // `setup` may have written the port into a file, so another port is another recipe.
    this.#prepared = stored && {
      tree: stored.tree,
      places: stored.places,
      copied: stored.copied,
      recipe: stored.port === site.port ? stored.recipe : "",
    };
  }

  /** Whether the files were prepared and are still there. */
  get isWhole(): boolean {
    return (
      this.#prepared !== undefined &&
      statOf(this.#site.dir)?.isDirectory() === true &&
      fs.existsSync(this.#site.indexFile)
    );
  }

  get recipeKey(): string | undefined {
    return this.#prepared?.recipe;
  }

  async prepare(target: Target, recipe: Recipe, signal?: AbortSignal): Promise<void> {
    const files = await this.#context.repo.listFiles(target.commit);
    const isReused = this.#installHoldsFor(files, recipe) && (await this.#reuse(target, recipe, signal));
    if (!isReused) await this.#prepareAfresh(target, recipe, signal);
  }

  #installHoldsFor(files: readonly TreeEntry[], recipe: Recipe): boolean {
    if (!this.isWhole || this.#prepared?.recipe !== recipe.key || this.setupOutput.hasTrackedFiles) return false;
    if (this.#prepared.places !== this.#site.places()) return false;
    const { copied } = this.#prepared;
    return copied !== undefined && copied.stamp === stampFolders(copied.folders, files);
  }

  /** Resolves to whether the files are now right with no new install. */
  async #reuse(target: Target, recipe: Recipe, signal?: AbortSignal): Promise<boolean> {
    const { repo, config, onRepeatedSetup } = this.#context;
    const tracked = await repo.listPaths(target.commit);
    const reset = (): Promise<boolean> => this.#reset(target.commit, target.head, this.#site.caches.folders(tracked));
    if (this.#prepared?.tree === target.tree) return reset();
    if (config.setup_inputs !== undefined) return !this.setupOutput.hasLockfiles && reset();
    const built = this.setupOutput.buildOutput(this.#isInstalled);
    if (built === undefined) return reset();
    if (await this.#rebuild(target, recipe, reset, signal)) return true;
    onRepeatedSetup(built);
    return false;
  }

  readonly #isInstalled = (file: string): boolean =>
    this.#context.copies.has(file) || this.#context.toolchains.isIn("installed", file);

  /** Repeats only the part of `setup` that builds. Resolves to whether that did what the whole would have. */
  async #rebuild(
    target: Target,
    recipe: Recipe,
    reset: () => Promise<boolean>,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const { repo, toolchains } = this.#context;
    const tracked = await repo.listPaths(target.commit);
    // The manifest is an input of the recipe, so the checkout has it already.
    const command = toolchains
      .parts("checkout")
      .map(({ rebuild }) => rebuild?.(recipe.setup ?? "", this.#site.dir, tracked))
      .find(Boolean);
    if (!command || this.#installsAnew === recipe.key) return false;
    const earlier = this.setupOutput;
    const made = earlier.forgetBuild(this.#isInstalled);
    // Until the build is done, no later use may take the checkout for prepared.
    fs.rmSync(this.#site.recordFile, { force: true });
    this.#prepared = this.#prepared && { ...this.#prepared, places: undefined };
    if (!(await reset()) || (await this.#runSetup(target.commit, command, signal)).exitCode !== 0) return false;
    this.setupOutput = await SetupOutput.record(this.#site.worktree, toolchains);
    if (!this.setupOutput.hasInstallOf(earlier, this.#isInstalled)) this.#installsAnew = recipe.key;
    // A file that is not made again may have been a dependency's.
    if (this.#installsAnew === recipe.key || !made.every((file) => this.setupOutput.includes(file))) return false;
    await this.#notePrepared(target, recipe);
    return true;
  }

  async #prepareAfresh(target: Target, recipe: Recipe, signal?: AbortSignal): Promise<void> {
    const { commit, head } = target;
    const hadFiles = this.isWhole;
    if (this.#prepared?.recipe !== recipe.key) await this.#site.caches.forget();
    await emptyFolder(this.#site.cacheDir);
    this.#prepared = undefined;
    this.setupOutput = new SetupOutput(this.#site.worktree);
    fs.rmSync(this.#site.recordFile, { force: true });
    if (!hadFiles || !(await this.#reset(commit, head, []))) {
      await Promise.all([this.#site.dir, this.#site.indexFile].map(removeTree));
      await this.#site.worktree.checkOut(commit, head, this.#context.emptySubmodules);
    }
    const { repo, variables, toolchains } = this.#context;
    if (this.#site.setting().sandbox)
      await linkPrograms(this.#site.programsDir, await repo.listPaths(commit), variables.open, toolchains);
    await this.#copyAndSetUp(commit, recipe.setup, signal);
    await this.#notePrepared(target, recipe);
  }

  async #notePrepared({ commit, tree }: Target, recipe: Recipe): Promise<void> {
    const { repo, toolchains } = this.#context;
    const files = await repo.listFiles(commit);
    const tracked = files.map((file) => file.path);
    const folders = copiedFolders(this.#site.dir, tracked, this.setupOutput.untrackedFiles, toolchains);
    const copied = { folders, stamp: stampFolders(folders, files) };
    this.#prepared = { recipe: recipe.key, tree, places: this.#site.places(), copied };
    const record = {
      version: 1,
      port: this.#site.port,
      ...this.#prepared,
      installsAnew: this.#installsAnew,
      leftovers: this.setupOutput,
    };
    fs.writeFileSync(this.#site.recordFile, JSON.stringify(record));
  }

  /** Resolves to whether the files are now exactly the commit, what `setup` left and the `spared` folders. */
  async #reset(commit: string, head: string, spared: readonly string[]): Promise<boolean> {
    // Later files inside a submodule would not be found.
    if (fs.existsSync(path.join(this.#site.dir, ".gitmodules")) || !(await this.setupOutput.removeLaterFiles(spared)))
      return false;
    await this.#site.worktree.checkOut(commit, head, this.#context.emptySubmodules);
    this.setupOutput.restoreLockfiles();
    return true;
  }

  async #copyAndSetUp(commit: string, setup: string | undefined, signal?: AbortSignal): Promise<void> {
    const { repo, copies } = this.#context;
    for (const file of copies.keys()) {
      const target = path.join(this.#site.dir, file);
      // A tracked file is the commit's to decide.
      if (!statOf(target)) fs.cpSync(path.join(repo.origin.root, file), target, { dereference: true });
    }
    if (setup) {
      const result = await this.#runSetup(commit, setup, signal);
      if (result.exitCode !== 0) throw new SetupError(setup, result);
    }
    if (setup || copies.size > 0)
      this.setupOutput = await SetupOutput.record(this.#site.worktree, this.#context.toolchains);
  }

  async #runSetup(commit: string, command: string, signal?: AbortSignal): Promise<CommandResult> {
    const result = await this.#context.running.during(
      { name: "setup", command, why: "to prepare a checkout", commit },
      () =>
        runCommand({
          ...this.#site.setting().forSetup,
          command,
          cwd: this.#site.dir,
          timeoutMs: SETUP_TIMEOUT_MS,
          signal,
        }),
    );
    signal?.throwIfAborted();
    assertDiskWorks(this.#site.dir, result.exitCode === 0 ? "" : result.output);
    return result;
  }
}
