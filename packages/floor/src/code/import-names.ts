// Which files of a commit may import which, by their text alone. It errs towards too many.

import type { History } from "@pawl/git";
import type { ImportHints } from "../registry/built-in-toolchain";
import type { Toolchains } from "../registry/toolchains";

type CodeKind = "computed" | "startsPrograms" | "readsUnseen" | "setsUpAll" | "extendsCompiler" | "readsWhenCompiled";

function append<Key>(table: Map<Key, string[]>, key: Key, file: string): void {
  if (!table.get(key)?.push(file)) table.set(key, [file]);
}

function closure(start: Iterable<string>, next: (file: string) => Iterable<string>): Set<string> {
  const found = new Set(start);
  for (const file of found) for (const other of next(file)) found.add(other);
  return found;
}

export class ImportNames {
  readonly #hints: readonly ImportHints[];
  readonly #texts: ReadonlyMap<string, string>;
  /** Each name starts with the number of its language. */
  readonly #namesIn = new Map<string, string[]>();
  readonly #askingFor = new Map<string, string[]>();
  readonly #known = new Map<string, string[]>();

  /** `texts` has those of `files` that can import. */
  constructor(hints: readonly ImportHints[], files: readonly string[], texts: ReadonlyMap<string, string>) {
    this.#hints = hints;
    this.#texts = texts;
    for (const file of files) for (const name of this.#namesOf(file)) append(this.#known, name, file);
    const targets = new Map<string, string[]>();
    for (const [at, { aliasesIn }] of hints.entries())
      for (const [alias, target] of [...texts].flatMap(([file, text]) => aliasesIn?.(file, text) ?? []))
        append(targets, `${at} ${alias}`, `${at} ${target}`);
    for (const [file, text] of texts) {
      const at = hints.findIndex((one) => one.files.test(file));
      const written = [...new Set(hints[at]?.namesIn(file, text))].map((name) => `${at} ${name}`);
      const names = written.flatMap((name) => [name, ...(targets.get(name) ?? [])]);
      this.#namesIn.set(file, names);
      for (const name of names) append(this.#askingFor, name, file);
    }
  }

  static async at(repo: History, commit: string, toolchains: Toolchains): Promise<ImportNames> {
    const hints = toolchains.parts("imports");
    const entries = await repo.listFiles(commit);
    const readable = entries.filter(({ path }) => hints.some(({ files }) => files.test(path)));
    const blobs = await repo.readBlobs(readable.map(({ id }) => id));
    const texts = new Map(readable.map(({ path }, at) => [path, blobs[at]?.toString() ?? ""]));
    return new ImportNames(hints, await repo.listPaths(commit), texts);
  }

  #namesOf(file: string): string[] {
    return this.#hints.flatMap((one, at) => one.namesOf(file, this.#texts.get(file)).map((name) => `${at} ${name}`));
  }

  isRead(file: string): boolean {
    return this.#texts.has(file);
  }

  /** Whether the file's text has code of that kind. */
  has(kind: CodeKind, file: string): boolean {
    return this.#hints.some((one) => one.files.test(file) && one[kind]?.test(this.#texts.get(file) ?? ""));
  }

  /** Whether the language of `importer` can import a file of that kind at all. */
  canImport(importer: string, file: string): boolean {
    return this.#hints.some((one) => one.files.test(importer) && (one.importable?.test(file) ?? true));
  }

  bearsOnAllCompiled(file: string): boolean {
    return this.isRead(file) && this.#hints.some((one) => one.bearsOnAllCompiled?.(file, this.#texts.get(file) ?? ""));
  }

  /** The imported names that no file of the project answers to, in order. */
  get outsideNames(): string[] {
    return [...this.#askingFor.keys()].filter((name) => !this.#known.has(name)).sort();
  }

  filesWith(text: string): string[] {
    return [...this.#texts].flatMap(([file, whole]) => (whole.includes(text) ? file : []));
  }

  /** The files in which `name` stands between quotes or slashes, as a part of a path does. */
  filesWithPathPart(name: string): string[] {
    const isBound = (character = ""): boolean => /["'`/]/.test(character);
    return this.filesWith(name).filter((file) =>
      (this.#texts.get(file) ?? "")
        .split(name)
        .some((after, at, all) => at > 0 && isBound(all[at - 1]?.at(-1)) && isBound(after[0])),
    );
  }

  /** `file` need not exist: a new one may be found in place of another, or of none. */
  importersOf(file: string): string[] {
    return this.#namesOf(file).flatMap((name) => this.#askingFor.get(name) ?? []);
  }

  /** The files, and all that import them directly or through others. */
  withImporters(files: Iterable<string>): Set<string> {
    return closure(files, (file) => this.importersOf(file));
  }

  /** The files, and all that they import directly or through others. */
  withImports(files: Iterable<string>): Set<string> {
    return closure(files, (file) => (this.#namesIn.get(file) ?? []).flatMap((name) => this.#known.get(name) ?? []));
  }
}
