import fs from "node:fs";
import path from "node:path";
import type { Worktree } from "@pawl/git";
import { z } from "zod";
import { sha256 } from "../sha256";
import { removeTree, statOf, walk } from "./file-walk";

export const leftoversSchema = z.object({
  /** Each untracked path, with its stamp. */
  untracked: z.array(z.tuple([z.string(), z.string()])),
  /** Each tracked path that was changed, with the hash of its content. */
  modified: z.array(z.tuple([z.string(), z.string()])),
  /** The same for each untracked path that is not ignored, which a stash or a copy may give a new stamp. */
  committable: z.array(z.tuple([z.string(), z.string()])),
});

const DEPENDENCIES =
  /(^|\/)(node_modules|\.?venv|vendor|\.yarn|\.pnp\.[^/]+|\.pnpm-store|\.bundle|\.husky|__pycache__|[^/]+\.egg-info)(\/|$)/;

/** A process cannot set a file's change time. A file shared with a package store gets a new one with each link, though. */
function stamp(stats: fs.Stats): string {
  if (stats.isDirectory()) return "folder";
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.nlink > 1 ? `m${stats.mtimeMs}` : `c${stats.ctimeMs}`}`;
}

function contentHash(file: string): string {
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  return stats?.isFile() ? `${stats.mode} ${sha256(fs.readFileSync(file))}` : "gone";
}

async function untrackedRoots(worktree: Worktree): Promise<string[]> {
  return (await worktree.untrackedEntries()).map((entry) => entry.replace(/\/$/, ""));
}

/** What `copy` and `setup` left in a checkout, so that it can be told from what came later. */
export class Leftovers {
  readonly #worktree: Worktree;
  readonly #untracked: Map<string, string>;
  readonly #modified: Map<string, string>;
  readonly #committable: Map<string, string>;

  constructor(
    worktree: Worktree,
    stored: z.infer<typeof leftoversSchema> = { untracked: [], modified: [], committable: [] },
  ) {
    this.#worktree = worktree;
    this.#untracked = new Map(stored.untracked);
    this.#modified = new Map(stored.modified);
    this.#committable = new Map(stored.committable);
  }

  static async record(worktree: Worktree): Promise<Leftovers> {
    const [roots, modified, committable] = await Promise.all([
      untrackedRoots(worktree),
      worktree.modifiedFiles(),
      worktree.newFiles(),
    ]);
    const hashed = (file: string): [string, string] => [file, contentHash(path.join(worktree.dir, file))];
    return new Leftovers(worktree, {
      untracked: roots.flatMap((root) =>
        [...walk(worktree.dir, root)].map(({ file, stats }): [string, string] => [file, stamp(stats)]),
      ),
      modified: modified.map(hashed),
      committable: committable.map(hashed),
    });
  }

  toJSON(): z.infer<typeof leftoversSchema> {
    return { untracked: [...this.#untracked], modified: [...this.#modified], committable: [...this.#committable] };
  }

  includes(file: string): boolean {
    return this.#untracked.has(file);
  }

  isUntouched(file: string): boolean {
    const absolute = path.join(this.#worktree.dir, file);
    if (this.#modified.has(file)) return this.#modified.get(file) === contentHash(absolute);
    const recorded = this.#untracked.get(file.replace(/\/$/, ""));
    const stats = recorded === undefined ? undefined : statOf(absolute);
    if (stats && stamp(stats) === recorded) return true;
    return stats !== undefined && this.#committable.has(file) && this.#committable.get(file) === contentHash(absolute);
  }

  get hasTrackedFiles(): boolean {
    return this.#modified.size > 0;
  }

  /** A file that `setup` made besides installed dependencies: build output, which goes stale with the source. */
  buildOutput(copies: ReadonlyMap<string, string>): string | undefined {
    for (const [file, mark] of this.#untracked)
      if (mark !== "folder" && !copies.has(file) && !DEPENDENCIES.test(file)) return file;
    return undefined;
  }

  /**
   * Deletes every untracked file that came later, except in the `spared` folders. Resolves to whether the leftovers,
   * whole, are all that remains.
   */
  async sweep(spared: readonly string[]): Promise<boolean> {
    const { dir } = this.#worktree;
    const roots = await untrackedRoots(this.#worktree);
    // A name that is not UTF-8 can be listed and not removed.
    if (roots.some((root) => root.includes("\uFFFD"))) return false;
    const intact = new Set<string>();
    const later: string[] = [];
    for (const root of roots) {
      for (const { file, stats } of walk(dir, root, (folder) => this.includes(folder))) {
        const recorded = this.#untracked.get(file);
        if (recorded === stamp(stats)) intact.add(file);
        else if (recorded === undefined && !spared.includes(file)) later.push(file);
      }
    }
    for (const file of later) await removeTree(path.join(dir, file));
    return (
      intact.size === this.#untracked.size ||
      [...this.#untracked.keys()].every((file) => intact.has(file) || this.isUntouched(file))
    );
  }
}
