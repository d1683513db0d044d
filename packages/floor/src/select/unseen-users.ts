// The changed files that something may use with no trace to show it. Each makes the whole suite run.

import path from "node:path";
import { isProse, isSettings, translationsFolderOf } from "../code/file-kinds";
import { isWithin } from "../config/paths";
import { ownersOfSnapshot } from "../replay/affected";
import type { Observation } from "../reports/observation";
import type { Footprints } from "./footprints";
import { foldersAbove, type TreeChange } from "./tree-change";

class Users {
  readonly #change: TreeChange;
  readonly #footprints: Footprints;
  readonly #extensions: Set<string>;
  readonly #used: Set<string>;
  readonly #testFiles: string[];
  /** The code that the command ran outside any test. What that reads is not traced. */
  readonly #scripts: string[];

  constructor({ tools, trace }: Observation, footprints: Footprints, change: TreeChange) {
    const { tests, common, sharedModules } = footprints;
    const traced = tools.flatMap((name) => change.toolchains.tool(name) ?? []).filter(({ leavesOut }) => leavesOut);
    this.#change = change;
    this.#footprints = footprints;
    this.#extensions = new Set(traced.flatMap(({ extensions = [] }) => extensions));
    this.#scripts = (trace?.command?.needs ?? []).filter(
      (file) => change.toolchains.isCode(file) && !isSettings(file, change.toolchains),
    );
    this.#used = new Set(sharedModules);
    for (const { code, read } of [common, ...tests]) for (const file of [...code, ...read]) this.#used.add(file);
    this.#testFiles = [...tests.flatMap(({ testFiles }) => testFiles), ...change.added];
  }

  #isTraceable(file: string): boolean {
    return this.#extensions.has(path.posix.extname(file).slice(1));
  }

  #isShownUsed(file: string): boolean {
    return (
      this.#used.has(file) ||
      this.#change.imports.importersOf(file).some((importer) => this.#used.has(importer)) ||
      ownersOfSnapshot(file, this.#testFiles).length > 0
    );
  }

  /** An install may have put a copy of a package where the tests load it. */
  #mayBeCopied(file: string): boolean {
    const { files, toolchains } = this.#change;
    const roots = [...files].filter((one) => toolchains.isNamed("packageRoot", one)).map(path.posix.dirname);
    const root = foldersAbove(file).find((dir) => roots.includes(dir)) ?? ".";
    return ![...this.#used].some((one) => isWithin(one, root));
  }

  /** A script that may read the file for all tests, whichever of them also reads it. */
  scriptThatMayRead(file: string): string | undefined {
    const { toolchains, imports } = this.#change;
    if (toolchains.isCode(file) || ownersOfSnapshot(file, this.#testFiles).length > 0) return undefined;
    if (!isProse(file)) return this.#scripts[0];
    const words = [path.posix.extname(file), ...file.split("/").slice(0, -1)].filter(Boolean);
    return this.#scripts.find((script) => words.some((word) => imports.filesWith(word).includes(script)));
  }

  /** Whether an old file may be used in a way that no trace shows. Code that runs is seen, and other reads may not be. */
  isHidden(file: string): boolean {
    const role = this.#change.toolchains.roleOf(file);
    if (this.#isShownUsed(file) || (isProse(file) && role === "source")) return false;
    // Code that names a translation's folder is taken to use it.
    if (translationsFolderOf(file) && role === "source") return this.#mayBeCopied(file);
    return !this.#isTraceable(file) || role === "support" || (role === "source" && this.#mayBeCopied(file));
  }

  /** Whether a new file lies among others of its kind that all tests need, as a migration does. */
  joinsHidden(file: string): boolean {
    const { files, folders, toolchains } = this.#change;
    const { common, loadedByName } = this.#footprints;
    if (isProse(file) || toolchains.roleOf(file) === "test" || ownersOfSnapshot(file, this.#testFiles).length > 0)
      return false;
    const dir = foldersAbove(file).find((one) => folders.has(one)) ?? ".";
    const isAlike = (other: string): boolean =>
      path.posix.extname(other) === path.posix.extname(file) && isWithin(other, dir) && !isSettings(other, toolchains);
    if (!this.#isTraceable(file))
      return [...files].some((other) => isAlike(other) && (common.read.has(other) || this.isHidden(other)));
    // What the command loads and no code imports, it may find by listing the folder.
    // A framework that loads a package by name looks for more modules in it.
    const isListed = (other: string): boolean =>
      this.#change.imports.importersOf(other).length === 0 ||
      (loadedByName.has(other) && toolchains.roleOf(other) === "source");
    return [...common.code].some((other) => isAlike(other) && path.posix.dirname(other) === dir && isListed(other));
  }
}

/** A clause that names such a file, if the change has one. */
export function unseenUser(base: Observation, footprints: Footprints, change: TreeChange): string | undefined {
  const users = new Users(base, footprints, change);
  for (const file of change.changed) {
    if (change.added.has(file) && users.joinsHidden(file)) return `${file} lies among files that any test may need`;
    if (!change.added.has(file) && users.isHidden(file)) return `no trace shows what uses ${file}`;
    const script = users.scriptThatMayRead(file);
    if (script) return `${script} may read ${file} for all tests`;
  }
  return undefined;
}
