// The difference between two trees, as selection needs it.

import path from "node:path";
import { type History, isPlainFile } from "@pawl/git";
import { ImportNames } from "../code/import-names";
import type { Toolchains } from "../registry/toolchains";

export interface TreeChange {
  toolchains: Toolchains;
  /** The plain files of the earlier tree, and its folders. */
  files: ReadonlySet<string>;
  folders: ReadonlySet<string>;
  imports: ImportNames;
  /** Every file that differs. A moved one counts under both names. */
  changed: readonly string[];
  added: ReadonlySet<string>;
  deleted: ReadonlySet<string>;
  /** The files and folders that only one of the trees has. */
  cameOrWent: ReadonlySet<string>;
  /** The links and submodules that differ. */
  links: readonly string[];
  /** Whether an untracked file is the same for both trees, as an installed package is. */
  isInstalled(file: string): boolean;
}

/** From the nearest to the top, which is ".". */
export function foldersAbove(file: string): string[] {
  const parent = path.posix.dirname(file);
  return parent === "." || parent === file ? ["."] : [parent, ...foldersAbove(parent)];
}

function foldersOf(files: readonly string[]): Set<string> {
  return new Set([...new Set(files.map(path.posix.dirname))].flatMap((dir) => [dir, ...foldersAbove(dir)]));
}

export class TreeChanges {
  readonly #imports = new Map<string, Promise<ImportNames>>();

  constructor(
    private readonly repo: History,
    private readonly toolchains: Toolchains,
    private readonly isCopied: (file: string) => boolean,
  ) {}

  async between(from: string, to: string): Promise<TreeChange> {
    const { repo, toolchains } = this;
    const imports = this.#imports.get(from) ?? ImportNames.at(repo, from, toolchains);
    this.#imports.set(from, imports);
    const [read, entries, later, changes] = await Promise.all([
      imports,
      repo.listFiles(from),
      repo.listPaths(to),
      repo.changes(from, to, { renames: false }),
    ]);
    const [folders, laterFolders] = [foldersOf(entries.map((entry) => entry.path)), foldersOf(later)];
    const added = new Set(changes.flatMap((change) => (change.before ? [] : change.path)));
    const deleted = new Set(changes.flatMap((change) => (change.after ? [] : change.path)));
    const oneSided = [...folders, ...laterFolders].filter((dir) => folders.has(dir) !== laterFolders.has(dir));
    return {
      toolchains,
      files: new Set(entries.filter(isPlainFile).map((entry) => entry.path)),
      folders,
      imports: read,
      changed: changes.map((change) => change.path),
      added,
      deleted,
      cameOrWent: new Set([...added, ...deleted, ...oneSided]),
      links: changes.flatMap((one) =>
        [one.before, one.after].some((side) => side && !isPlainFile(side)) ? one.path : [],
      ),
      isInstalled: (file) => toolchains.isIn("installed", file) || this.isCopied(file),
    };
  }
}
