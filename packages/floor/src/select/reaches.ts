// Whether a change can reach what a footprint holds.

import path from "node:path";
import { isProse, translationsFolderOf } from "../code/file-kinds";
import type { Footprint } from "./footprints";
import { foldersAbove, type TreeChange } from "./tree-change";

/** Gives a changed file that reaches the footprint, if there is one. */
export type Reaches = (footprint: Footprint) => string | undefined;

function overlaps(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  if (one.size > other.size) return overlaps(other, one);
  for (const file of one) if (other.has(file)) return true;
  return false;
}

function reachOf(file: string, change: TreeChange, computing: string[], sharedModules: ReadonlySet<string>): Reaches {
  const { imports, toolchains, cameOrWent } = change;
  const above = foldersAbove(file);
  const entries = [file, ...above].filter((one) => cameOrWent.has(one));
  const isCode = toolchains.isCode(file);
  // A trace misses a module that was not found or only listed, that was already loaded, or that is data.
  const mayBeComputed = cameOrWent.has(file) || sharedModules.has(file) || (!isCode && !isProse(file));
  const translations = translationsFolderOf(file);
  const near = new Set([
    file,
    ...imports.importersOf(file),
    ...(mayBeComputed ? computing.filter((importer) => imports.canImport(importer, file)) : []),
    // Native code may read a file that the source names.
    ...(isCode || isProse(file) ? [] : imports.filesWith(path.posix.basename(file))),
    // A config file may read all of a folder that it names, and that is not traced.
    ...(translations ? imports.filesWithPathPart(path.posix.basename(translations)) : []),
  ]);
  const far = imports.withImporters(near);
  return ({ code, read, listed, lookedFor, followsImports }) =>
    overlaps(code, followsImports ? far : near) ||
    [file, ...above].some((one) => read.has(one)) ||
    [file, ...entries].some((one) => lookedFor.has(one)) ||
    entries.some((one) => listed.has(path.posix.dirname(one)))
      ? file
      : undefined;
}

export function reachesOf(change: TreeChange, sharedModules: ReadonlySet<string>): Reaches {
  const computing = [...change.files].filter((file) => change.imports.has("computed", file));
  const each = change.changed.map((file) => reachOf(file, change, computing, sharedModules));
  return (footprint) => {
    for (const reaches of each) {
      const file = reaches(footprint);
      if (file) return file;
    }
    return undefined;
  };
}
