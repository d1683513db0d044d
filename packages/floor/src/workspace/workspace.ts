import fs from "node:fs";
import path from "node:path";
import { PrivateRepository, type Repository } from "@pawl/git";
import { canLayer, claimFolder, type Environment, type Lock, probeSandbox, removeTree, withLock } from "@pawl/process";
import type { FloorConfig } from "../config/config";
import { stateDirOf } from "../files/state";
import { NO_PLUGINS, type Plugins } from "../plugins/plugins";
import type { Checkout } from "./checkout";
import type { Confinement } from "./confinement";
import { heldOutPaths } from "./held-out";
import { filesToCopy, type Recipe, recipeFor } from "./recipe";
import { type CommandsListener, RunningCommands } from "./running-commands";
import { secretFiles } from "./secret-files";
import { sortVariables } from "./secret-variables";
import { sharedLockPath } from "./shared-locks";
import { Slot } from "./slot";
import type { SlotContext } from "./slot-context";

export interface WorkspaceOptions {
  repo: Repository;
  config: FloorConfig;
  /** The toolchains and rules to add, from `loadPlugins`. A config that names `plugins` needs them. */
  plugins?: Plugins;
  /** A folder of the workspace's own that no other process is using. Default: one in the user's state folder. */
  dir?: string;
  /** The environment that commands start from. Default: this process's own. */
  env?: Environment;
  /** Runs every command in a sandbox, which the caller has found to be available. */
  sandbox?: boolean;
  /** Paths that sandboxed commands cannot even read. */
  hidden?: string[];
  /** The paths of submodules that the user has no copy of, and that checkouts do without. Any other such one is an error. */
  emptySubmodules?: readonly string[];
  /** Where tools' caches are kept, out of any agent's reach. Default: in the workspace's own folder. */
  cacheDir?: string;
  /** Called with all that are running whenever a check or a `setup` starts or ends. A cached result needs no run. */
  onCommands?: CommandsListener;
  onWarning?: (message: string) => void;
}

export interface UseOptions {
  signal?: AbortSignal;
  /** What git inside the checkout takes for HEAD, so that the difference to the files shows as uncommitted. */
  head?: string;
  /** Marks the checkout as holding work. It is then neither reused nor removed until `release`, even after a crash. */
  hold?: string;
  /** The trusted commit that this one is, or is judged against. What tools compile serves others once it is trusted. */
  trustedBase?: string;
}

const HOLD_FILE = "hold";

async function confinementOf({ repo, config, env }: WorkspaceOptions, cachesDir: string): Promise<Confinement> {
  const [secrets, isLayered] = await Promise.all([secretFiles(repo, config, env ?? process.env), canLayer(cachesDir)]);
  const probe = await probeSandbox();
  return { secrets, cachesDir, canLayer: isLayered, canMount: probe.available && probe.tool === "bubblewrap" };
}

/** A private repository and a pool of its checkouts. Each is lent as a fresh checkout would be after `copy` and `setup`. */
export class Workspace {
  readonly repo: PrivateRepository;
  readonly dir: string;
  readonly plugins: Plugins;
  readonly running: RunningCommands;
  readonly #context: SlotContext;
  readonly #options: WorkspaceOptions;
  readonly #lock: Lock | undefined;
  readonly #idle: Slot[] = [];
  readonly #held = new Map<string, Slot>();
  readonly #recipes = new Map<string, Promise<Recipe>>();

  #hasAdvised = false;

  private constructor(
    options: WorkspaceOptions,
    repo: PrivateRepository,
    { dir, lock }: { dir: string; lock: Lock | undefined },
    confinement: Confinement | undefined,
  ) {
    const { config, env = process.env, hidden = [] } = options;
    this.repo = repo;
    this.dir = dir;
    this.plugins = options.plugins ?? NO_PLUGINS;
    this.running = new RunningCommands(options.onCommands);
    this.#options = options;
    this.#lock = lock;
    this.#context = {
      repo,
      config,
      toolchains: this.plugins.toolchains,
      variables: sortVariables(env),
      confinement,
      hidden,
      emptySubmodules: this.emptySubmodules,
      heldOut: heldOutPaths(config, repo.origin.root, env),
      copies: filesToCopy(repo.origin.root, config.copy),
      cacheDir: path.join(options.cacheDir ?? dir, "tool-caches"),
      running: this.running,
      onRepeatedSetup: (built) => this.#adviseOnSetup(built),
    };
  }

  #adviseOnSetup(built: string): void {
    if (this.#hasAdvised) return;
    this.#hasAdvised = true;
    this.#options.onWarning?.(
      `\`setup\` builds ${built}, so it runs again for each change. To install only once, move the build from \`setup\` to a check that comes before the tests.`,
    );
  }

  static async open(options: WorkspaceOptions): Promise<Workspace> {
    const claim = options.dir
      ? { dir: path.resolve(options.dir), lock: undefined }
      : claimFolder(path.join(stateDirOf(options.repo), "checks"));
    fs.mkdirSync(path.join(claim.dir, "checkouts"), { recursive: true, mode: 0o700 });
    const dir = fs.realpathSync(claim.dir);
    const [repo, confinement] = await Promise.all([
      PrivateRepository.open(options.repo, path.join(dir, "git")),
      options.sandbox ? confinementOf(options, path.join(options.cacheDir ?? dir, "downloads")) : undefined,
    ]);
    const workspace = new Workspace(options, repo, { dir, lock: claim.lock }, confinement);
    for (const name of fs.readdirSync(path.join(dir, "checkouts"))) {
      const slot = new Slot(workspace.#context, path.join(dir, "checkouts", name));
      const holdFile = path.join(slot.home, HOLD_FILE);
      if (fs.existsSync(holdFile)) workspace.#held.set(fs.readFileSync(holdFile, "utf8"), slot);
      else await workspace.#giveBack(slot);
    }
    return workspace;
  }

  /** The environment that commands start from, before the config's `env` and each checkout's own variables. */
  get env(): Environment {
    return this.#options.env ?? process.env;
  }

  get emptySubmodules(): readonly string[] {
    return this.#options.emptySubmodules ?? [];
  }

  get isSandboxed(): boolean {
    return this.#context.confinement !== undefined;
  }

  /** Whether commands see their checkout at a plain path, and a /tmp of their own. */
  get canMount(): boolean {
    return this.#context.confinement?.canMount ?? false;
  }

  /** The names of the user's variables, and the paths of their files, that commands do not get. */
  get withheld(): { variables: string[]; files: string[] } {
    const { variables, confinement, config } = this.#context;
    return {
      variables: Object.keys(variables.withheld).filter((name) => !Object.hasOwn(config.env ?? {}, name)),
      files: confinement?.secrets.hidden ?? [],
    };
  }

  /** The `setup` command for a commit, and a hash of it with its inputs, `env` and the `copy` files. */
  recipe(commit: string): Promise<Recipe> {
    const recipe = this.#recipes.get(commit) ?? recipeFor(this.#context, commit);
    this.#recipes.set(commit, recipe);
    // The next call tries again.
    recipe.catch(() => this.#recipes.delete(commit));
    return recipe;
  }

  /** Lends a prepared checkout of `commit` to `work`. Rejects with a `SetupError` if it cannot be prepared. */
  async use<T>(
    commit: string,
    work: (checkout: Checkout) => Promise<T>,
    { signal, head, hold, trustedBase }: UseOptions = {},
  ): Promise<T> {
    signal?.throwIfAborted();
    const recipe = await this.recipe(commit);
    // With none that fits, -1 takes the last idle slot, whose tracked files at least are mostly right.
    const fitting = this.#idle.findLastIndex((idle) => idle.recipeKey === recipe.key);
    const slot =
      this.#idle.splice(fitting, 1)[0] ?? new Slot(this.#context, path.join(this.dir, "checkouts", Slot.newId()));
    let isHeld = false;
    try {
      await slot.prepare(commit, recipe, { head, trustedBase, signal });
      if (hold !== undefined) {
        fs.writeFileSync(path.join(slot.home, HOLD_FILE), hold);
        this.#held.set(hold, slot);
        isHeld = true;
      }
      const result = await work(slot);
      if (trustedBase) await slot.keepCaches(commit, trustedBase === commit);
      return result;
    } finally {
      if (!isHeld) await this.#giveBack(slot);
    }
  }

  /** The checkout that was marked with `hold`, if its files are still there. */
  held(hold: string): Checkout | undefined {
    const slot = this.#held.get(hold);
    return slot?.isWhole ? slot : undefined;
  }

  get holds(): string[] {
    return [...this.#held.keys()];
  }

  async release(hold: string): Promise<void> {
    const slot = this.#held.get(hold);
    if (!slot) return;
    this.#held.delete(hold);
    fs.rmSync(path.join(slot.home, HOLD_FILE), { force: true });
    await this.#giveBack(slot);
  }

  /** Runs `work` while no other Pawl process of this user holds the lock of that name. */
  withLock<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withLock(sharedLockPath(`check-${name}`), work, signal);
  }

  async #giveBack(slot: Slot): Promise<void> {
    // A `teardown` means that there is state outside the files, which only it can reset.
    if (this.#context.config.teardown) await this.#remove(slot);
    else this.#idle.push(slot);
  }

  async #remove(slot: Slot): Promise<void> {
    const complaint = await slot.remove();
    if (complaint) this.#options.onWarning?.(complaint);
  }

  /** Ends the workspace. It is deleted unless `keep` is set, which makes the next use quick, or a checkout is held. */
  async close({ keep = false } = {}): Promise<void> {
    try {
      if (!keep) await Promise.all(this.#idle.splice(0).map((slot) => this.#remove(slot)));
      if (!keep && this.#held.size === 0) await removeTree(this.dir);
    } finally {
      for (const slot of [...this.#idle.splice(0), ...this.#held.values()]) slot.close();
      this.#lock?.release();
    }
  }
}
