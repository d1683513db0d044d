// Whether a change can reach what a footprint holds.

import path from "node:path";
import { isAsset, isProse } from "../code/file-kinds";
import { isWithin } from "../config/paths";
import type { Footprint } from "./footprints";
import { foldersAbove, type TreeChange } from "./tree-change";

/** Gives a changed file that reaches the footprint, if there is one. */
export type Reaches = (footprint: Footprint) => string | undefined;

function overlaps(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  if (one.size > other.size) return overlaps(other, one);
  for (const file of one) if (other.has(file)) return true;
  return false;
}

/** The folders above a file that hold no code, and so are named only for the sake of files like it. */
function dataFoldersOf(file: string, { files, toolchains }: TreeChange): string[] {
  const code = [...files].filter(toolchains.isCode);
  return foldersAbove(file).filter((dir) => !code.some((one) => isWithin(one, dir)));
}

function reachOf(file: string, change: TreeChange, computing: string[], sharedModules: ReadonlySet<string>): Reaches {
  const { imports, toolchains, cameOrWent } = change;
  const above = foldersAbove(file);
  const entries = [file, ...above].filter((one) => cameOrWent.has(one));
  const isCode = toolchains.isCode(file);
  // A trace misses a module that was not found or only listed, that was already loaded, or that is data.
  const mayBeComputed = cameOrWent.has(file) || sharedModules.has(file) || (!isCode && !isProse(file));
  // Native code may read a file that the source names, or one from a folder that it names or lists.
  const folders = isAsset(file) && !isProse(file) ? dataFoldersOf(file, change) : [];
  const near = new Set([
    file,
    ...imports.importersOf(file),
    ...(mayBeComputed ? computing.filter((importer) => imports.canImport(importer, file)) : []),
    ...(isCode || isProse(file) ? [] : imports.filesWith(path.posix.basename(file))),
    ...folders.flatMap((dir) => imports.filesWithPathPart(path.posix.basename(dir))),
  ]);
  const far = imports.withImporters(near);
  return ({ code, read, listed, lookedFor, followsImports }) =>
    overlaps(code, followsImports ? far : near) ||
    [file, ...above].some((one) => read.has(one)) ||
    [file, ...entries].some((one) => lookedFor.has(one)) ||
    folders.some((one) => listed.has(one)) ||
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
