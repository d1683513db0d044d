// What Jest transformed for a trusted commit. Its entries name the checkout's path, so they serve no other checkout.

import fs from "node:fs";
import path from "node:path";
import { removeTree } from "@pawl/process";
import { textOf } from "../../files/file-walk";
import { keepCache, restoreCache } from "../../files/kept-cache";
import { listFolder } from "../../files/mirror";
import type { BuildCache, BuildCachePlaces, CachedCommit } from "../../registry/built-in-toolchain";

// Not the timings, by which Jest decides how to run the tests.
const TRANSFORMED = /^jest\/jest-transform-cache-/;
/** The reporter writes this if it does not know what a transformer reads. */
const UNKNOWN_TRANSFORMER = "jest/unknown-transformer";

/** Jest names an entry after its file, with a hash at the end. */
const entryName = (file: string): string => path.posix.parse(file).name.replace(/\W/g, "");

function dropEntries(cacheDir: string, stale: ReadonlySet<string>): void {
  const names = new Set([...stale].map(entryName));
  for (const [file, stats] of listFolder(cacheDir)) {
    const name = /^(.*)_\w+(\.map)?$/.exec(path.basename(file))?.[1]?.replace(/\W/g, "");
    if (!stats.isDirectory() && (name === undefined || names.has(name))) fs.rmSync(path.join(cacheDir, file));
  }
}

/**
 * Jest's own keys miss a change to a file that a transform reads, such as a type two imports away. So Pawl drops the
 * entries that a change can reach.
 */
export function jestCache({ cacheDir, ownDir }: BuildCachePlaces): BuildCache {
  const [trusted, waiting] = [path.join(ownDir, "jest-trusted"), path.join(ownDir, "jest-waiting")];
  const placesOf = (dir: string): Parameters<typeof keepCache>[0] => ({
    folder: cacheDir,
    store: path.join(dir, "files"),
    marker: path.join(dir, "restored"),
  });
  const commitOf = (dir: string): string => textOf(path.join(dir, "commit"));

  async function keepIn(dir: string, { id }: CachedCommit): Promise<void> {
    const isKnown = !fs.existsSync(path.join(cacheDir, UNKNOWN_TRANSFORMER));
    if (!isKnown || !fs.existsSync(path.join(cacheDir, "jest"))) return;
    await removeTree(dir);
    await keepCache(placesOf(dir), (file) => TRANSFORMED.test(file));
    // Last, since a copy counts only with its commit.
    if (fs.existsSync(dir)) fs.writeFileSync(path.join(dir, "commit"), id);
  }

  return {
    async restore(commit) {
      const next = commitOf(waiting);
      if (next && (await commit.isTrusted(next))) {
        await removeTree(trusted);
        fs.renameSync(waiting, trusted);
      }
      // A probe may start from what the same commit compiled.
      if (commitOf(waiting) === commit.id) return restoreCache(placesOf(waiting));
      const earlier = commitOf(trusted);
      const stale = earlier && (await commit.staleSince(earlier));
      if (!stale || !(await restoreCache(placesOf(trusted)))) return false;
      dropEntries(cacheDir, stale);
      return true;
    },
    keep: (commit) => keepIn(trusted, commit),
    setAside: (commit) => keepIn(waiting, commit),
    forget: async () => void (await Promise.all([trusted, waiting].map(removeTree))),
  };
}
