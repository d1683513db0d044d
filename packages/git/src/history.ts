import { type Git, GitError } from "./plumbing";
import { parseRawDiffs } from "./raw-diff";
import { Recent } from "./recent";

export interface TreeEntry {
  path: string;
  /** `100644`, `100755`, `120000` for a symlink or `160000` for a submodule. */
  mode: string;
  id: string;
}

/** Whether it is neither a link nor a submodule. */
export const isPlainFile = ({ mode }: Pick<TreeEntry, "mode">): boolean => mode.startsWith("100");

export interface FileChange {
  status: "added" | "modified" | "deleted" | "renamed";
  /** The path at the head; for a deleted file, at the base. */
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

export interface CommitRecord {
  id: string;
  tree: string;
  parents: string[];
  message: string;
}

const LARGEST_REMEMBERED_BLOB = 128 * 1024;
const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

const idsByPath = new WeakMap<readonly TreeEntry[], Map<string, string>>();

/** Questions about commits, which change nothing. */
export class History {
  protected readonly git: Git;
  readonly #trees = new Map<string, string>();
  readonly #listings = new Recent<TreeEntry[]>(4);
  readonly #changes = new Recent<FileChange[]>(1000);
  readonly #blobs = new Recent<Buffer>(128);

  constructor(git: Git) {
    this.git = git;
  }

  /** The commit that a ref or an id names, if any. */
  async resolve(ref: string): Promise<string | undefined> {
    const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`];
    const { exitCode, stdout } = await this.git.run(args, { answers: [0, 1, 128] });
    const id = stdout.toString().trim();
    return exitCode === 0 && OBJECT_ID.test(id) ? id : undefined;
  }

  async treeOf(commit: string): Promise<string> {
    const tree = this.#trees.get(commit) ?? (await this.git.text(["rev-parse", "--verify", `${commit}^{tree}`]));
    if (OBJECT_ID.test(commit)) this.rememberTree(commit, tree);
    return tree;
  }

  protected rememberTree(commit: string, tree: string): void {
    this.#trees.set(commit, tree);
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    return (await this.git.text(["merge-base", one, other], { answers: [0, 1] })) || undefined;
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    if (ancestor === descendant) return true;
    return (
      (await this.git.run(["merge-base", "--is-ancestor", ancestor, descendant], { answers: [0, 1] })).exitCode === 0
    );
  }

  /** The commits that `head` has and `base` lacks, oldest first. With `paths`, only those that change one of them. */
  async commitsBetween(
    base: string,
    head: string,
    { firstParent = false, paths = [] as string[] } = {},
  ): Promise<CommitRecord[]> {
    return this.#log([...(firstParent ? ["--first-parent"] : []), head, `^${base}`], undefined, paths);
  }

  /** The commits that `heads` have and all `others` lack, oldest first. Others that are not here are passed over. */
  async commitsOutside(heads: readonly string[], others: readonly string[]): Promise<CommitRecord[]> {
    if (heads.length === 0) return [];
    return this.#log([...heads, "--ignore-missing", "--stdin"], others.map((id) => `^${id}\n`).join(""));
  }

  /** The commit and the ones before it along first parents, newest first. */
  async latestCommits(head: string, count: number): Promise<CommitRecord[]> {
    return (await this.#log(["--first-parent", `--max-count=${count}`, head])).reverse();
  }

  async #log(revisions: string[], input?: string, paths: string[] = []): Promise<CommitRecord[]> {
    const format = ["-z", "--no-show-signature", "--format=%H %T %P%n%B", "--reverse", "--topo-order"];
    const entries = await this.git.list(["log", ...format, ...revisions, "--", ...paths], { input });
    return entries.map((entry) => {
      const lineEnd = entry.indexOf("\n");
      const [id = "", tree = "", ...parents] = entry.slice(0, lineEnd).trim().split(" ");
      this.rememberTree(id, tree);
      return { id, tree, parents, message: entry.slice(lineEnd + 1) };
    });
  }

  messageOf(commit: string): Promise<string> {
    return this.git.text(["log", "-1", "--no-show-signature", "--format=%B", commit, "--"]);
  }

  /** Of the latest commits that are not merges, newest first. */
  async latestSubjects(commit: string, count: number): Promise<{ author: string; subject: string }[]> {
    const args = ["log", "-z", "--no-show-signature", "--no-merges", `-${count}`, "--format=%an%n%s", commit, "--"];
    return (await this.git.list(args)).map((entry) => {
      const [author = "", subject = ""] = entry.split("\n");
      return { author, subject };
    });
  }

  /** The text of an annotated tag. Empty for any other object. */
  async tagText(id: string): Promise<string> {
    return (await this.git.run(["cat-file", "tag", id], { answers: [0, 128] })).stdout.toString();
  }

  /** Whether one file of the commit has every line of `text`, which is kept off the command line. */
  async holdsText(commit: string, text: string): Promise<boolean> {
    const args = ["grep", "--quiet", "--fixed-strings", "--all-match", "-f", "-", commit, "--"];
    return (await this.git.run(args, { input: `${text}\n`, answers: [0, 1] })).exitCode === 0;
  }

  /** The messages, on any ref, that hold `text`; newest first. */
  messagesWith(text: string): Promise<string[]> {
    return this.git.list(["log", "--all", "-z", "--no-show-signature", "--format=%B", "-F", `--grep=${text}`]);
  }

  listFiles(commit: string): Promise<readonly TreeEntry[]> {
    const tree = this.#trees.get(commit) ?? commit;
    return OBJECT_ID.test(tree) ? this.#listings.get(tree, () => this.#readListing(tree)) : this.#readListing(tree);
  }

  async listPaths(commit: string): Promise<string[]> {
    return (await this.listFiles(commit)).map(({ path }) => path);
  }

  async #readListing(commit: string): Promise<TreeEntry[]> {
    return (await this.git.list(["ls-tree", "-r", "-z", "--full-tree", commit])).map((line) => {
      const tab = line.indexOf("\t");
      const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
      return { path: line.slice(tab + 1), mode, id };
    });
  }

  /** The content of each blob, named by id or as `COMMIT:PATH`, in one call of git at most. */
  async readBlobs(given: readonly string[]): Promise<(Buffer | undefined)[]> {
    const names = await Promise.all(given.map((name) => this.#idIfListed(name)));
    const known = await Promise.all(names.map((name) => this.#blobs.peek(name)));
    const read = (await this.#catFiles(names.filter((_, index) => !known[index]))).values();
    return names.map((name, index) => {
      const blob = known[index] ?? read.next().value;
      // Several rules read each changed file. The copy lets go of the rest of git's output.
      if (blob && blob.length <= LARGEST_REMEMBERED_BLOB && OBJECT_ID.test(name))
        void this.#blobs.get(name, async () => Buffer.from(blob));
      return blob;
    });
  }

  /** By its id, a file that is the same in many commits is read once. */
  async #idIfListed(name: string): Promise<string> {
    const [commit = "", path = ""] = name.split(/:(.*)/s);
    const listing = await this.#listings.peek(this.#trees.get(commit) ?? commit)?.catch(() => undefined);
    if (!listing) return name;
    const ids = idsByPath.get(listing) ?? new Map(listing.map((entry) => [entry.path, entry.id]));
    idsByPath.set(listing, ids);
    return ids.get(path) ?? name;
  }

  async #catFiles(names: readonly string[]): Promise<(Buffer | undefined)[]> {
    if (names.length === 0) return [];
    const { stdout } = await this.git.run(["cat-file", "--batch", "-z"], { input: `${names.join("\0")}\0` });
    let offset = 0;
    return names.map((name) => {
      const missing = Buffer.from(`${name} missing\n`);
      if (stdout.subarray(offset, offset + missing.length).equals(missing)) {
        offset += missing.length;
        return undefined;
      }
      const start = stdout.indexOf("\n", offset) + 1;
      const [, type, size] = stdout.toString("latin1", offset, start - 1).split(" ");
      offset = size === undefined ? start : start + Number(size) + 1;
      return type === "blob" ? stdout.subarray(start, offset - 1) : undefined;
    });
  }

  async readFile(commit: string, path: string): Promise<string | undefined> {
    return (await this.readBlobs([`${commit}:${path}`]))[0]?.toString();
  }

  async changes(base: string, head: string, { renames = true } = {}): Promise<FileChange[]> {
    const [from, to] = [base, head].map((commit) => this.#trees.get(commit) ?? commit) as [string, string];
    if (from === to) return [];
    const read = (): Promise<FileChange[]> => this.#readChanges(from, to);
    const changes = await (OBJECT_ID.test(from) && OBJECT_ID.test(to)
      ? this.#changes.get(`${from}..${to}`, read)
      : read());
    return changes.flatMap((change): FileChange[] => {
      const { path, before, after } = change;
      if (renames || change.status !== "renamed" || !before) return [change];
      return [
        { status: "deleted", path: before.path, before },
        { status: "added", path, after },
      ];
    });
  }

  async #readChanges(base: string, head: string): Promise<FileChange[]> {
    return parseRawDiffs(await this.git.list(["diff-tree", "-r", "-z", "-M", base, head, "--"])).flat();
  }

  /** What changed in each range of commit ids, with no renames, in one call of git. */
  async changesOfEach(ranges: readonly { base: string; head: string }[]): Promise<FileChange[][]> {
    if (ranges.length === 0) return [];
    const input = ranges.map(({ base, head }) => `${head} ${base}\n`).join("");
    const args = ["diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames"];
    const diffs = parseRawDiffs(await this.git.list(args, { input })).slice(1);
    // git passes over a line that it cannot use.
    if (diffs.length !== ranges.length) throw new GitError("git diff-tree could not read all of the commits.");
    return diffs;
  }

  /** A unified diff. */
  diff(base: string, head: string, { context = 3, paths = [] as string[] } = {}): Promise<string> {
    return this.git.text(["diff-tree", "-r", "-p", "-M", `-U${context}`, base, head, "--", ...paths]);
  }
}
