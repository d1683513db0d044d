import { type History, isPlainFile, type TreeEntry } from "@pawl/git";
import type { Toolchains } from "../registry/toolchains";
import type { SourceFile } from "../syntax/source-file";

const FILES_PER_READ = 200;
const LARGEST_TEXT = 8_000_000;

export interface BothCommits {
  base: CommitFiles;
  head: CommitFiles;
}

/** The files of one commit, each read and parsed at most once. */
export class CommitFiles {
  readonly paths: readonly string[];
  readonly #entries: Map<string, TreeEntry>;
  readonly #texts = new Map<string, string | undefined>();
  readonly #sources = new Map<string, Promise<SourceFile | undefined>>();

  private constructor(
    private readonly history: Pick<History, "readBlobs">,
    readonly toolchains: Toolchains,
    entries: readonly TreeEntry[],
    private readonly earlier?: CommitFiles,
  ) {
    this.paths = entries.map((entry) => entry.path);
    this.#entries = new Map(entries.map((entry) => [entry.path, entry]));
  }

  /** A file that both commits have is parsed once for both. */
  static async ofBoth(
    history: Pick<History, "readBlobs" | "listFiles">,
    toolchains: Toolchains,
    commits: { base: string; head: string },
  ): Promise<BothCommits> {
    const base = new CommitFiles(history, toolchains, await history.listFiles(commits.base));
    return { base, head: new CommitFiles(history, toolchains, await history.listFiles(commits.head), base) };
  }

  entry(path: string): TreeEntry | undefined {
    return this.#entries.get(path);
  }

  /** Reads files ahead of `text`, in few calls of git. */
  async load(paths: readonly string[]): Promise<void> {
    const wanted = [...new Set(paths)].filter((path) => {
      const entry = this.entry(path);
      return !this.#texts.has(path) && entry && isPlainFile(entry);
    });
    for (let at = 0; at < wanted.length; at += FILES_PER_READ) {
      const batch = wanted.slice(at, at + FILES_PER_READ);
      const blobs = await this.history.readBlobs(batch.map((path) => this.entry(path)?.id ?? ""));
      batch.forEach((path, index) => {
        const blob = blobs[index];
        const isText = blob && blob.length <= LARGEST_TEXT && !blob.subarray(0, 8000).includes(0);
        this.#texts.set(path, isText ? new TextDecoder().decode(blob) : undefined);
      });
    }
  }

  /** Undefined for a file that is absent, binary, huge or a link. */
  async text(path: string): Promise<string | undefined> {
    await this.load([path]);
    return this.#texts.get(path);
  }

  source(path: string): Promise<SourceFile | undefined> {
    const parse = async (): Promise<SourceFile | undefined> => {
      const text = this.toolchains.languageOf(path) && (await this.text(path));
      if (text !== undefined && this.earlier && this.earlier.entry(path)?.id === this.entry(path)?.id) {
        this.earlier.#texts.set(path, text);
        return this.earlier.source(path);
      }
      return text === undefined ? undefined : this.toolchains.parse(path, text);
    };
    const source = this.#sources.get(path) ?? parse();
    this.#sources.set(path, source);
    return source;
  }

  async sources(paths: readonly string[]): Promise<SourceFile[]> {
    await this.load(paths.filter(this.toolchains.languageOf));
    return (await Promise.all(paths.map((path) => this.source(path)))).filter((source) => source !== undefined);
  }
}
