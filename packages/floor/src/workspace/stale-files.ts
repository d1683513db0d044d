// Which files may compile otherwise than they did in an earlier commit, even where their own text is the same.

import path from "node:path";
import { type History, isPlainFile } from "@pawl/git";
import { isProse, isSettings } from "../code/file-kinds";
import { ImportNames } from "../code/import-names";
import { isWithin } from "../config/paths";
import type { Toolchains } from "../registry/toolchains";

/** Undefined if any file may. */
export async function staleFiles(
  repo: History,
  toolchains: Toolchains,
  from: string,
  to: string,
): Promise<Set<string> | undefined> {
  const changed = (await repo.changes(from, to, { renames: false })).map((change) => change.path);
  // A compiler's plugin may read any data file.
  const isData = (file: string): boolean => !toolchains.isCode(file) && !isProse(file) && !file.endsWith(".snap");
  if (changed.some(isData)) return undefined;
  const [before, now] = await Promise.all([
    ImportNames.at(repo, from, toolchains),
    ImportNames.at(repo, to, toolchains),
  ]);
  // A package may declare global types for as long as any file imports it.
  if (before.outsideNames.join() !== now.outsideNames.join()) return undefined;
  const entries = await repo.listFiles(to);
  // An import through a link has another name than its file.
  if (entries.some((entry) => !isPlainFile(entry) && !isProse(entry.path) && !entry.path.startsWith(".")))
    return undefined;
  const files = entries.map((entry) => entry.path);
  if (files.some((file) => now.has("extendsCompiler", file))) return undefined;
  // Others may import a package's build, which follows from all its files.
  const manifests = files.filter((file) => toolchains.isNamed("packageRoot", file));
  const holdsChange = (manifest: string): boolean =>
    changed.some((file) => !isProse(file) && isWithin(file, path.posix.dirname(manifest)));
  const stale = now.withImporters([...changed, ...manifests.filter(holdsChange)]);
  const bearsOnAll = (file: string): boolean =>
    (isSettings(file, toolchains) && toolchains.isCode(file)) ||
    [before, now].some((names) => names.bearsOnAllCompiled(file));
  if ([...stale].some(bearsOnAll)) return undefined;
  return now.withImporters([...stale, ...files.filter((file) => now.has("readsWhenCompiled", file))]);
}
