import fs from "node:fs";
import path from "node:path";
import { decoded, encoded, isFileOrLink, nulSeparated } from "./byte-paths";
import { type PlannedFiles, sortIgnoredFiles } from "./ignored-files";
import { touchedFiles } from "./nested-repositories";
import type { Git } from "./plumbing";
import type { PrivateRepository } from "./private-repository";
import { checkOutSubmodules } from "./submodules";
import { writeThrowawayGitDir } from "./throwaway-git-dir";
import { unchangedFiles } from "./unchanged-files";

export interface SnapshotOptions {
  planned?: PlannedFiles;
  /** Told of each nested repository, and of ignored files that seem to be someone's work and are left out. */
  onRemark?: (text: string) => void;
}

/**
 * Files of a private repository, checked out for an agent or a check. The `.git` inside is a throwaway for whatever
 * runs there: Pawl never reads it, so commits, branches, hooks and config made in it count for nothing.
 */
export class Worktree {
  readonly dir: string;
  readonly #repo: PrivateRepository;
  readonly #git: Git;
  readonly #indexFile: string;

  constructor(repo: PrivateRepository, git: Git, indexFile: string) {
    this.dir = git.context.cwd;
    this.#repo = repo;
    this.#git = git;
    this.#indexFile = indexFile;
  }

  /**
   * Makes the tracked files those of `commit`. The checkout's HEAD is `head`, so any difference shows as uncommitted.
   * It rejects if the user has no copy of a submodule, unless that is among `emptySubmodules`.
   */
  async checkOut(commit: string, head: string = commit, emptySubmodules: readonly string[] = []): Promise<void> {
    fs.mkdirSync(this.dir, { recursive: true });
    const gitDir = path.join(this.dir, ".git");
    fs.rmSync(`${this.#indexFile}.lock`, { recursive: true, force: true });
    const writing = writeThrowawayGitDir(this.#repo, gitDir, head);
    // A filter may look for its key in the checkout's `.git`.
    if (this.#repo.filterKeys.length > 0) await writing;
    const reading = this.#git.run(["read-tree", "--reset", "-u", commit]);
    // Even after a failure, git must be done with the files before anyone else has them.
    for (const step of await Promise.allSettled([reading, writing])) if (step.status === "rejected") throw step.reason;
    fs.cpSync(this.#indexFile, path.join(gitDir, "index"), { preserveTimestamps: true });
    if (head !== commit)
      await this.#git.run(["read-tree", "--reset", head], { env: { GIT_INDEX_FILE: path.join(gitDir, "index") } });
    const { root } = this.#repo.origin;
    const empty = emptySubmodules.map((file) => path.join(root, file));
    await checkOutSubmodules(root, this.dir, empty);
  }

  /** Tracked files that were changed or deleted. */
  async modifiedFiles(): Promise<string[]> {
    const files = await this.#git.list(["ls-files", "-z", "--modified"]);
    if (files.length === 0) return files;
    const unchanged = new Set((await unchangedFiles(this.#git, "diff-files")).map(({ file }) => decoded(file)));
    return files.filter((file) => !unchanged.has(file));
  }

  /** Files that are neither tracked nor ignored. */
  newFiles(): Promise<string[]> {
    return this.#git.list(["ls-files", "-z", "--others", "--exclude-standard"]);
  }

  /** Everything that is not tracked, ignored or not. A folder with no tracked file is one entry, ending in `/`. */
  untrackedEntries(): Promise<string[]> {
    return this.#git.list(["ls-files", "-z", "--others", "--directory"]);
  }

  /**
   * The tree of the files as they are now, without submodule changes, the paths that `leaveOut` names, and ignored files
   * that are not planned.
   */
  async snapshot(
    leaveOut: (file: string) => boolean = () => false,
    { planned, onRemark }: SnapshotOptions = {},
  ): Promise<string> {
    const snapshotIndex = `${this.#indexFile}-snapshot`;
    fs.rmSync(`${snapshotIndex}.lock`, { force: true });
    fs.cpSync(this.#indexFile, snapshotIndex, { preserveTimestamps: true });
    const git = this.#git.with({ env: { GIT_INDEX_FILE: snapshotIndex } });
    const touched = await touchedFiles(git, leaveOut);
    const [unchanged, ignored] = await Promise.all([
      unchangedFiles(git, "diff-files"),
      planned || onRemark ? sortIgnoredFiles(git, leaveOut, planned, touched.files) : { kept: [], remarks: [] },
    ]);
    const files = new Set([...touched.files, ...ignored.kept.map(encoded)]);
    for (const { file } of unchanged) files.delete(file);
    const gone = [...files].filter((file) => !isFileOrLink(this.dir, file));
    for (const file of gone) files.delete(file);

    const update = async (paths: string[], ...flags: string[]): Promise<void> => {
      if (paths.length > 0) await git.run(["update-index", ...flags, "-z", "--stdin"], { input: nulSeparated(paths) });
    };
    await update(gone, "--force-remove");
    await update([...files], "--add", "--replace");
    for (const text of [...touched.remarks, ...ignored.remarks]) onRemark?.(text);
    return git.text(["write-tree"]);
  }
}
