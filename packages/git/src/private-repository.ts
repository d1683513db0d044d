import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { filterKeys, filtersStartedIn, linkFilterKeys } from "./filters";
import { type CommitRecord, History } from "./history";
import { lfsStorage } from "./lfs";
import { type MarkedMerge, MERGE_CONFIG, mergeCommits } from "./merge";
import { tidyMessage } from "./message";
import { DURABLE, Git } from "./plumbing";
import { Recent } from "./recent";
import type { Repository } from "./repository";
import { SUBMODULE_PATCH, type SubmoduleWork, submoduleEdits } from "./submodule-edits";
import { stageWorkingTree } from "./working-tree";
import { Worktree } from "./worktree";

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** With a fixed time, repeating the call gives the same commit. Default: now. */
  time?: Date;
}

export type MergeResult = { clean: true; tree: string } | { clean: false; conflicts: string[] };

export interface WorkingTreeOptions {
  /** A file that is as a checkout of this commit leaves it is stored as it is there. Default: HEAD. */
  since?: string;
  /** Told of each nested repository, and of changes in submodules. */
  onRemark?: (text: string) => void;
}

/** A file's new content, an existing blob, or `null` to delete it. */
export type FileEdit = string | { mode: string; id: string } | null;

// What decides how files are read, written and merged, and who commits. Hooks, aliases and remotes stay behind.
const BORROWED_CONFIG = `^((user|author|committer)\\.(name|email)|core\\.(autocrlf|eol|excludesfile|attributesfile)|filter\\..*|lfs\\.storage|extensions\\.objectformat|${MERGE_CONFIG})$`;

// Commits that only serve to compare trees have one fixed time, so that equal trees give equal commits.
const SCRATCH_TIME = new Date("2000-01-01T00:00:00Z");

const MARKER = "pawl-private";

function copyOrRemove(from: string, to: string): void {
  if (fs.existsSync(from)) fs.copyFileSync(from, to);
  else fs.rmSync(to, { force: true });
}

/** A repository of Pawl's own that borrows the user's objects. Nothing done in it reaches the user's until `export`. */
export class PrivateRepository extends History {
  readonly origin: Repository;
  readonly dir: string;
  /** The entries of the user's git folder that its filters need. */
  readonly filterKeys: readonly string[];
  /** The `key=value` pairs of git config that hold in a checkout. */
  readonly settings: string[];
  readonly #made = new Recent<CommitRecord>(256);

  private constructor(origin: Repository, dir: string, config: ReadonlyMap<string, string>, keys: string[]) {
    const settings = [...config].map(([key, value]) => `${key}=${value}`);
    super(
      new Git({ cwd: dir, env: { GIT_DIR: dir }, settings: [...settings, ...filtersStartedIn(origin.root, config)] }),
    );
    this.origin = origin;
    this.dir = dir;
    this.filterKeys = keys;
    this.settings = settings;
  }

  /** Whether `repo` is a checkout of a private repository, and so none of the user's. */
  static hasCheckout(repo: Repository): boolean {
    return fs.existsSync(path.join(repo.commonDir, MARKER));
  }

  /** Opens the private repository in `dir`, making it if need be. */
  static async open(origin: Repository, dir: string): Promise<PrivateRepository> {
    const config = await origin.config(BORROWED_CONFIG);
    const format = config.get("extensions.objectformat") ?? "sha1";
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
    if (!fs.existsSync(path.join(dir, "objects/info/alternates"))) {
      await new Git({ cwd: dir }).run(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`, "."]);
      fs.mkdirSync(path.join(dir, "info"), { recursive: true });
      fs.writeFileSync(path.join(dir, MARKER), "");
    }
    fs.writeFileSync(path.join(dir, "objects/info/alternates"), `${path.join(origin.commonDir, "objects")}\n`);
    for (const name of ["shallow", "info/exclude", "info/attributes"]) {
      copyOrRemove(path.join(origin.commonDir, name), path.join(dir, name));
    }
    const keys = filterKeys(origin.commonDir, config);
    linkFilterKeys(keys, origin.commonDir, dir);
    config.set("lfs.storage", lfsStorage(origin, config));
    const own = {
      "user.name": "Pawl",
      "user.email": "pawl@localhost",
      "core.sparseCheckout": "false",
      "core.splitIndex": "false",
      "core.ignoreStat": "false",
      "core.safecrlf": "false",
    };
    return new PrivateRepository(origin, dir, new Map([...Object.entries(own), ...config]), keys);
  }

  /** Makes a commit without running a hook or asking for a signature. A long subject is cut, and other long lines are folded. */
  async commit({ tree, parents, message, time }: NewCommit): Promise<string> {
    const date = time && `@${Math.floor(time.getTime() / 1000)} +0000`;
    const text = tidyMessage(message);
    const id = await this.git.text(
      ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree],
      {
        input: text,
        env: date ? { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } : {},
      },
    );
    if (/^[0-9a-f]+$/.test(tree)) {
      this.rememberTree(id, tree);
      void this.#made.get(id, async () => ({ id, tree, parents, message: text }));
    }
    return id;
  }

  /** Asks git only if some of the commits were not just made here. */
  override async commitsBetween(base: string, head: string, { firstParent = false } = {}): Promise<CommitRecord[]> {
    const found = new Map<string, CommitRecord>();
    const descendsFromBase = async (id: string): Promise<boolean> => {
      if (id === base || found.has(id)) return true;
      const made = await this.#made.peek(id);
      if (!made?.parents.length) return false;
      for (const parent of made.parents) if (!(await descendsFromBase(parent))) return false;
      found.set(id, made);
      return true;
    };
    const isKnown = !firstParent && (await descendsFromBase(head));
    return isKnown ? [...found.values()] : super.commitsBetween(base, head, { firstParent });
  }

  /** The commit, and those of its ancestors that the commits just made here show. */
  async #knownLine(commit: string): Promise<Set<string>> {
    const line = new Set([commit]);
    for (const id of line) for (const parent of (await this.#made.peek(id))?.parents ?? []) line.add(parent);
    return line;
  }

  /** Asks git only if the commits that were just made here do not show which comes first. */
  override async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    if ((await this.#knownLine(descendant)).has(ancestor)) return true;
    return !(await this.#knownLine(ancestor)).has(descendant) && super.isAncestor(ancestor, descendant);
  }

  #scratchCommit(tree: string, parents: string[]): Promise<string> {
    return this.commit({ tree, parents, message: "Snapshot", time: SCRATCH_TIME });
  }

  async merge(ours: string, theirs: string): Promise<MergeResult> {
    const { tree, conflicts, clean } = await this.mergeWithMarkers(ours, theirs);
    return clean ? { clean, tree } : { clean, conflicts };
  }

  /** Like `merge`, and with a tree in any case: files that conflict hold git's markers. */
  mergeWithMarkers(ours: string, theirs: string): Promise<MarkedMerge> {
    const merger = { history: this, git: this.git, userDir: this.origin.root, scratchDir: this.dir };
    return mergeCommits(merger, ours, theirs);
  }

  /** The tree of `onto` with the change from `base` to `head` applied, as a cherry-pick would. */
  async replay(change: { base: string; head: string }, onto: string): Promise<MergeResult> {
    if (change.base === onto) return { clean: true, tree: await this.treeOf(change.head) };
    const root = await this.#scratchCommit(await this.treeOf(change.base), []);
    const side = async (commit: string): Promise<string> => this.#scratchCommit(await this.treeOf(commit), [root]);
    return this.merge(await side(onto), await side(change.head));
  }

  async #withIndex<T>(git: Git, work: (git: Git, indexFile: string) => Promise<T>): Promise<T> {
    const indexFile = path.join(this.dir, `index-${randomUUID()}`);
    try {
      return await work(git.with({ env: { GIT_INDEX_FILE: indexFile } }), indexFile);
    } finally {
      fs.rmSync(indexFile, { force: true });
    }
  }

  /** A child of `parent` with some files changed; with no parent, a root commit of those files. */
  async commitWithFiles(
    parent: string | undefined,
    files: ReadonlyMap<string, FileEdit>,
    message?: string,
  ): Promise<string> {
    const tree = await this.#withIndex(this.git, async (git) => {
      if (parent) await git.run(["read-tree", parent]);
      const lines: string[] = [];
      for (const [file, edit] of files) {
        if (edit === null && parent) lines.unshift(`0 ${"0".repeat((await this.treeOf(parent)).length)}\t${file}\0`);
        else if (typeof edit === "string")
          lines.push(`100644 ${await git.text(["hash-object", "-w", "--stdin"], { input: edit })}\t${file}\0`);
        else if (edit) lines.push(`${edit.mode} ${edit.id}\t${file}\0`);
      }
      await git.run(["update-index", "--add", "--replace", "-z", "--index-info"], { input: lines.join("") });
      return git.text(["write-tree"]);
    });
    const parents = parent ? [parent] : [];
    return message ? this.commit({ tree, parents, message }) : this.#scratchCommit(tree, parents);
  }

  /** A commit of the user's working tree, untracked files included, that exists only here. HEAD itself if nothing differs. */
  async snapshotWorkingTree({ since, onRemark }: WorkingTreeOptions = {}): Promise<string> {
    const user = new Git({ cwd: this.origin.root, settings: ["core.splitIndex=false", "core.safecrlf=false"] });
    const [head, userIndex] = await Promise.all([
      this.origin.resolve("HEAD"),
      user.text(["rev-parse", "--path-format=absolute", "--git-path", "index"]),
    ]);
    const writingHere = user.with({ env: { GIT_OBJECT_DIRECTORY: path.join(this.dir, "objects") } });
    const tree = await this.#withIndex(writingHere, async (git, indexFile) => {
      // git rereads files that are as new as the index, so the copy must keep the index's time.
      if (fs.existsSync(userIndex)) fs.cpSync(userIndex, indexFile, { preserveTimestamps: true });
      return stageWorkingTree(git, since ?? head, onRemark);
    });
    return head && tree === (await this.treeOf(head)) ? head : this.#scratchCommit(tree, head ? [head] : []);
  }

  /** Copies a commit and all that it needs into the user's repository, which already has the commits in `known`. */
  async export(commit: string, known: string[]): Promise<void> {
    const input = `${[commit, ...known.map((id) => `^${id}`)].join("\n")}\n`;
    const packing = this.git.run(["pack-objects", "--revs", "--local", "--stdout", "--quiet", "--window=0"], { input });
    await new Git({ cwd: this.origin.root }).run([...DURABLE, "unpack-objects", "-q"], {
      input: packing.then(({ stdout }) => stdout),
    });
  }

  /** Copies in the objects that another private repository of the same origin has made. */
  adopt(other: PrivateRepository): void {
    const [from, to] = [other, this].map(({ dir }) => path.join(dir, "objects")) as [string, string];
    fs.cpSync(from, to, { recursive: true, force: false });
  }

  /** Commits, as a patch, what was changed inside the submodules of `base`'s checkout in `dir`. No snapshot holds that. */
  async commitSubmoduleEdits(base: string, dir: string): Promise<SubmoduleWork | undefined> {
    const edits = await submoduleEdits(this.git, base, { userDir: this.origin.root, dir, scratchDir: this.dir });
    const files = edits.flatMap((edit) => edit.files);
    if (files.length === 0) return undefined;
    const input = Buffer.concat(edits.map(({ patch }) => patch));
    const id = await this.git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input });
    const patch = new Map([[SUBMODULE_PATCH, { mode: "100644", id }]]);
    return { commit: await this.commitWithFiles(base, patch, "Keep changes inside submodules"), files };
  }

  /** The worktree whose files are in `dir`. Its index is kept apart, where nothing that runs in it can write. */
  worktree(dir: string, indexFile: string): Worktree {
    return new Worktree(
      this,
      this.git.with({ cwd: dir, env: { GIT_WORK_TREE: dir, GIT_INDEX_FILE: indexFile } }),
      indexFile,
    );
  }
}
