import fs from "node:fs";
import path from "node:path";
import type { Worktree } from "@pawl/git";
import { removeTree } from "@pawl/process";
import { z } from "zod";
import { statOf, walk } from "../files/file-walk";
import { sha256 } from "../files/sha256";
import type { Toolchains } from "../registry/toolchains";

export const setupOutputSchema = z.object({
  /** Each untracked path, with its stamp. */
  untracked: z.array(z.tuple([z.string(), z.string()])),
  /** Each tracked path that was changed, with the hash of its content. */
  modified: z.array(z.tuple([z.string(), z.string()])),
  /** The same for each untracked path that is not ignored, which a stash or a copy may give a new stamp, and for programs. */
  committable: z.array(z.tuple([z.string(), z.string()])),
  /** Each file that a package manager writes again whenever it runs, with its mode and its content in base64. */
  saved: z.array(z.tuple([z.string(), z.tuple([z.number(), z.string()])])).default([]),
});

/** Whether an untracked file is a dependency or a copy, and so the same for every tree. */
type IsInstalled = (file: string) => boolean;

const INSTALLED = /(^|\/)(vendor|\.env(\.[^/]+)?)(\/|$)/;

/** A process cannot set a file's change time. A file shared with a package store gets a new one with each link, though. */
function stamp(dir: string, file: string, stats: fs.Stats): string {
  if (stats.isDirectory()) return "folder";
  if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(`${dir}/${file}`)}`;
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.nlink > 1 ? `m${stats.mtimeMs}` : `c${stats.ctimeMs}`}`;
}

function contentHash(file: string): string {
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  return stats?.isFile() ? `${stats.mode} ${sha256(fs.readFileSync(file))}` : "gone";
}

const LARGEST_PROGRAM = 256 * 1024;

/** pnpm sets the mode of each package's programs whenever it installs, even if all is up to date. That changes a stamp. */
function isSmallProgram(stats: fs.Stats): boolean {
  return stats.isFile() && stats.nlink === 1 && (stats.mode & 0o100) !== 0 && stats.size <= LARGEST_PROGRAM;
}

async function untrackedRoots(worktree: Worktree): Promise<string[]> {
  return (await worktree.untrackedEntries()).map((entry) => entry.replace(/\/$/, ""));
}

/** What `copy` and `setup` left in a checkout, so that it can be told from what came later. */
export class SetupOutput {
  readonly #worktree: Worktree;
  readonly #untracked: Map<string, string>;
  readonly #modified: Map<string, string>;
  readonly #hashed: Map<string, string>;
  readonly #saved: Map<string, [mode: number, content: string]>;

  constructor(
    worktree: Worktree,
    stored: z.infer<typeof setupOutputSchema> = { untracked: [], modified: [], committable: [], saved: [] },
  ) {
    this.#worktree = worktree;
    this.#untracked = new Map(stored.untracked);
    this.#modified = new Map(stored.modified);
    this.#hashed = new Map(stored.committable);
    this.#saved = new Map(stored.saved);
  }

  static async record(worktree: Worktree, toolchains: Toolchains): Promise<SetupOutput> {
    const [roots, modified, committable] = await Promise.all([
      untrackedRoots(worktree),
      worktree.modifiedFiles(),
      worktree.newFiles(),
    ]);
    const hashed = (file: string): [string, string] => [file, contentHash(path.join(worktree.dir, file))];
    const entries = roots.flatMap((root) => [...walk(worktree.dir, root)]);
    const untracked = entries.map(({ file, stats }): [string, string] => [file, stamp(worktree.dir, file, stats)]);
    const programs = entries.flatMap(({ file, stats }) => (isSmallProgram(stats) ? file : []));
    // Putting these back costs far less than installing again.
    const toSave = [
      ...untracked.map(([file]) => file).filter((file) => toolchains.matches("bookkeeping", file)),
      ...modified.filter((file) => file.endsWith(".lock") || toolchains.isNamed("lockfile", file)),
    ];
    return new SetupOutput(worktree, {
      untracked,
      modified: modified.map(hashed),
      committable: [...committable, ...programs].map(hashed),
      saved: toSave.flatMap((file): [string, [number, string]][] => {
        const [absolute, stats] = [path.join(worktree.dir, file), statOf(path.join(worktree.dir, file))];
        return stats?.isFile() ? [[file, [stats.mode, fs.readFileSync(absolute, "base64")]]] : [];
      }),
    });
  }

  toJSON(): z.infer<typeof setupOutputSchema> {
    return {
      untracked: [...this.#untracked],
      modified: [...this.#modified],
      committable: [...this.#hashed],
      saved: [...this.#saved],
    };
  }

  get untrackedFiles(): Iterable<string> {
    return this.#untracked.keys();
  }

  includes(file: string): boolean {
    return this.#untracked.has(file);
  }

  isUntouched(file: string): boolean {
    const absolute = path.join(this.#worktree.dir, file);
    if (this.#modified.has(file)) return this.#modified.get(file) === contentHash(absolute);
    const recorded = this.#untracked.get(file.replace(/\/$/, ""));
    const stats = recorded === undefined ? undefined : statOf(absolute);
    if (stats && stamp(this.#worktree.dir, file.replace(/\/$/, ""), stats) === recorded) return true;
    return stats !== undefined && this.#hashed.has(file) && this.#hashed.get(file) === contentHash(absolute);
  }

  /** Whether `setup` changed a tracked file that `restoreLockfiles` cannot put back. */
  get hasTrackedFiles(): boolean {
    return [...this.#modified.keys()].some((file) => !this.#saved.has(file));
  }

  get hasLockfiles(): boolean {
    return this.#modified.size > 0;
  }

  #restore(file: string): boolean {
    const [mode, content] = this.#saved.get(file) ?? [];
    if (content === undefined) return false;
    const absolute = path.join(this.#worktree.dir, file);
    fs.rmSync(absolute, { recursive: true, force: true });
    fs.writeFileSync(absolute, content, { encoding: "base64", mode, flag: "wx" });
    if (this.#untracked.has(file)) this.#untracked.set(file, stamp(this.#worktree.dir, file, fs.lstatSync(absolute)));
    return true;
  }

  /** After a checkout of a commit with the same lockfiles, rewrites them as `setup` did. */
  restoreLockfiles(): void {
    for (const file of this.#modified.keys()) this.#restore(file);
  }

  /** A file that `setup` made besides installed dependencies: build output, which goes stale with the source. */
  buildOutput(isInstalled: IsInstalled): string | undefined {
    for (const [file, mark] of this.#untracked)
      if (mark !== "folder" && !isInstalled(file) && !INSTALLED.test(file)) return file;
    return undefined;
  }

  /** From now on, all that is not installed counts as having come later. Returns those paths. */
  forgetBuild(isInstalled: IsInstalled): string[] {
    const built = [...this.#untracked].flatMap(([file, mark]) =>
      isInstalled(mark === "folder" ? `${file}/_` : file) ? [] : file,
    );
    for (const file of built) this.#untracked.delete(file);
    return built;
  }

  /** Whether the installed files are exactly those of `earlier`. */
  hasInstallOf(earlier: SetupOutput, isInstalled: IsInstalled): boolean {
    const installed = ({ untrackedFiles }: SetupOutput): string[] => [...untrackedFiles].filter(isInstalled).sort();
    const isKept = (file: string): boolean => earlier.#saved.has(file) || earlier.isUntouched(file);
    return installed(this).join("\0") === installed(earlier).join("\0") && installed(earlier).every(isKept);
  }

  /**
   * Deletes every untracked file that came later, except in the `spared` folders. Resolves to whether what `setup` left,
   * whole, is all that remains.
   */
  async removeLaterFiles(spared: readonly string[]): Promise<boolean> {
    const { dir } = this.#worktree;
    const roots = await untrackedRoots(this.#worktree);
    // A name that is not UTF-8 can be listed and not removed.
    if (roots.some((root) => root.includes("\uFFFD"))) return false;
    const intact = new Set<string>();
    const later: string[] = [];
    for (const root of roots) {
      for (const { file, stats } of walk(dir, root, (folder) => this.includes(folder))) {
        const recorded = this.#untracked.get(file);
        if (recorded === stamp(dir, file, stats) || (recorded && !stats.isDirectory() && this.#restore(file)))
          intact.add(file);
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
