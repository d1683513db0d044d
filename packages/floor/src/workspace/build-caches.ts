// What tools compiled for a trusted commit. Each use of a checkout starts from that, or from its own commit's.

import { emptyFolder } from "../files/file-walk";
import type { BuildCache, BuildCachePlaces, CachedCommit } from "../registry/built-in-toolchain";
import type { SlotContext } from "./slot-context";
import { staleFiles } from "./stale-files";

/** The caches of one checkout. Each `commit` is the one that it holds, or is about to. */
export class BuildCaches {
  readonly #cacheDir: string;
  readonly #context: SlotContext;
  readonly #caches: BuildCache[];

  constructor(places: BuildCachePlaces, context: SlotContext) {
    const { tool_caches: named, env } = context.config;
    this.#cacheDir = places.cacheDir;
    this.#context = context;
    this.#caches = context.toolchains
      .parts("checkout")
      .flatMap(({ buildCache }) => buildCache ?? [])
      .filter(({ name }) => named?.includes(name) ?? true)
      .map(({ open }) => open(places, env));
  }

  async #describe(id: string, trustedBase?: string): Promise<CachedCommit> {
    const { repo, toolchains } = this.#context;
    const hasBasesFiles = async (earlier: string): Promise<boolean> =>
      trustedBase !== undefined && (await repo.treeOf(earlier)) === (await repo.treeOf(trustedBase));
    // Git may have dropped the earlier commit since.
    return {
      id,
      tracked: await repo.listPaths(id),
      isTrusted: (earlier) => hasBasesFiles(earlier).catch(() => false),
      staleSince: (earlier) => staleFiles(repo, toolchains, earlier, id).catch(() => undefined),
    };
  }

  /** The folders among the checkout's files that `restore` sees to. */
  folders(tracked: readonly string[]): string[] {
    return this.#caches.flatMap((cache) => cache.folders?.(tracked) ?? []);
  }

  /** `isFromSetup` names the folders that `setup` made, which are left to it. */
  async restore(commit: string, isFromSetup: (folder: string) => boolean, trustedBase?: string): Promise<void> {
    const described = await this.#describe(commit, trustedBase);
    let isFilled = false;
    for (const cache of this.#caches) isFilled = (await cache.restore(described, isFromSetup)) || isFilled;
    if (!isFilled) await emptyFolder(this.#cacheDir);
  }

  async keep(commit: string, isTrusted: boolean): Promise<void> {
    const described = await this.#describe(commit);
    for (const cache of this.#caches) await (isTrusted ? cache.keep(described) : cache.setAside?.(described));
  }

  /** Drops what depends on the installed packages, which are about to change. */
  async forget(): Promise<void> {
    for (const cache of this.#caches) await cache.forget?.();
  }

  includes(file: string): boolean {
    return this.#caches.some((cache) => cache.includes?.(file));
  }
}
