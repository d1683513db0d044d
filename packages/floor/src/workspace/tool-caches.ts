// What Cargo and Jest compiled for a trusted commit. Each use of a checkout starts from that, and from nothing later.

import fs from "node:fs";
import path from "node:path";
import { sha256 } from "../sha256";
import type { WorkspaceConfig } from "./config";
import { emptyFolder, removeTree, statOf } from "./file-walk";
import { type CachePlaces, keepCache, restoreCache } from "./kept-cache";

// Not the finished programs beside these, which a test could run without building the head's.
const CARGO_FILES = /^([^/]+\/){1,2}(\.fingerprint|build|deps|incremental)(\/|$)|^(CACHEDIR\.TAG|\.rustc_info\.json)$/;
// Not the timings, by which Jest decides how to run the tests.
const JEST_FILES = /^jest\/jest-transform-cache-/;

export interface ToolCachePlaces {
  /** The checkout's files. */
  dir: string;
  /** The checkout's folder for caches that need not be among the files. */
  cacheDir: string;
  /** For records that belong to this checkout, out of its commands' reach. */
  ownDir: string;
  /** For copies that serve every checkout of the repository. */
  sharedDir: string;
}

/** The caches of one checkout. `tracked` are the files of the commit that it holds, or is about to. */
export class ToolCaches {
  readonly #places: ToolCachePlaces;
  readonly #tools: NonNullable<WorkspaceConfig["tool_caches"]>;

  // Jest is not among the defaults, since its cache can hide a change to a file that a transform reads.
  constructor(places: ToolCachePlaces, tools: WorkspaceConfig["tool_caches"] = ["cargo"]) {
    this.#places = places;
    this.#tools = tools;
  }

  /** The folders among the checkout's files that `restore` sees to. */
  targets(tracked: readonly string[]): string[] {
    if (!this.#tools.includes("cargo")) return [];
    const targets = tracked
      .filter((file) => file === "Cargo.toml" || file.endsWith("/Cargo.toml"))
      .map((manifest) => manifest.replace(/Cargo\.toml$/, "target"));
    const namesakes = targets.length > 0 ? tracked.filter((file) => file.includes("target")) : [];
    return targets.filter((target) => !namesakes.some((file) => `${file}/`.startsWith(`${target}/`)));
  }

  #cargo(target: string): CachePlaces {
    const { dir, ownDir, sharedDir } = this.#places;
    const name = `cargo-${sha256(target).slice(0, 12)}`;
    return { folder: path.join(dir, target), store: path.join(sharedDir, name), marker: path.join(ownDir, name) };
  }

  // Its entries name the checkout's path, so they serve no other.
  get #jest(): CachePlaces {
    const { cacheDir, ownDir } = this.#places;
    return { folder: cacheDir, store: path.join(ownDir, "jest"), marker: path.join(ownDir, "jest-restored") };
  }

  /** Cargo trusts file times, and a macro may read what it does not declare. So the project's own crates always rebuild. */
  #outdateCrates(tracked: readonly string[], keptAt: number): void {
    const now = new Date();
    for (const file of tracked.filter((name) => name.endsWith(".rs"))) {
      const source = path.join(this.#places.dir, file);
      if ((statOf(source)?.mtimeMs ?? Number.POSITIVE_INFINITY) <= keptAt) fs.lutimesSync(source, now, now);
    }
  }

  /** `isFromSetup` names the folders that `setup` made, which are left to it. */
  async restore(tracked: readonly string[], isFromSetup: (folder: string) => boolean): Promise<void> {
    if (!this.#tools.includes("jest") || (await restoreCache(this.#jest)) === undefined)
      await emptyFolder(this.#places.cacheDir);
    for (const target of this.targets(tracked).filter((folder) => !isFromSetup(folder))) {
      const places = this.#cargo(target);
      const keptAt = await restoreCache(places);
      if (keptAt === undefined) await removeTree(places.folder);
      else this.#outdateCrates(tracked, keptAt);
    }
  }

  async keep(tracked: readonly string[]): Promise<void> {
    if (this.#tools.includes("jest")) await keepCache(this.#jest, JEST_FILES);
    for (const target of this.targets(tracked)) await keepCache(this.#cargo(target), CARGO_FILES);
  }

  /** Drops what depends on the installed packages, which are about to change. */
  async forget(): Promise<void> {
    await removeTree(this.#jest.store);
  }

  /** Whether a file is part of a cache that was put here, and so no one's work, even if git does not ignore it. */
  includes(file: string): boolean {
    const [, target, inside = ""] = /^((?:.*?\/)?target)\/(.*)$/s.exec(file) ?? [];
    return target !== undefined && CARGO_FILES.test(inside) && fs.existsSync(this.#cargo(target).marker);
  }
}
