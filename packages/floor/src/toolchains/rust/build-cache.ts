// What Cargo compiled for a trusted commit, in each `target` folder.

import fs from "node:fs";
import path from "node:path";
import { removeTree } from "@pawl/process";
import { textOf } from "../../files/file-walk";
import { type CachePlaces, keepCache, restoreCache } from "../../files/kept-cache";
import { sha256 } from "../../files/sha256";
import type { BuildCache, BuildCachePlaces } from "../../registry/built-in-toolchain";
import { nameOf } from "../../registry/roles";
import { ownCrates } from "./own-crates";

// Not the finished programs beside these, which a test could run without building the head's, nor the tests' own `tmp`.
const KEPT_FILES =
  /^(?!tmp\/)([^/]+\/){1,2}(\.fingerprint|build|deps|incremental)(\/|$)|^(CACHEDIR\.TAG|\.rustc_info\.json)$/;
// Without these, Cargo builds a crate again and gives its build script an empty folder.
const CRATE_RECORDS = /^(?:[^/]+\/){1,2}?(?:\.fingerprint|build)\/([^/]+?)(?:-[0-9a-f]{16})?(?:\/|$)/;
const CARGO_CONFIG = /(^|\/)\.cargo\/config(\.toml)?$/;

function targetsOf(tracked: readonly string[]): string[] {
  const targets = tracked
    .filter((file) => nameOf(file) === "Cargo.toml")
    .map((manifest) => manifest.replace(/Cargo\.toml$/, "target"));
  const namesakes = targets.length > 0 ? tracked.filter((file) => file.includes("target")) : [];
  return targets.filter((target) => !namesakes.some((file) => `${file}/`.startsWith(`${target}/`)));
}

export function cargoCache({ dir, ownDir, sharedDir }: BuildCachePlaces, env: unknown): BuildCache {
  const markerOf = (target: string): string => path.join(ownDir, `cargo-${sha256(target).slice(0, 12)}`);
  // A dependency's build script may read a variable that it does not declare, so other settings get another copy.
  const placesOf = (targets: readonly string[], tracked: readonly string[]): CachePlaces[] => {
    if (targets.length === 0) return [];
    const configs = tracked
      .filter((file) => CARGO_CONFIG.test(file))
      .map((file) => [file, textOf(path.join(dir, file))]);
    return targets.map((target) => ({
      folder: path.join(dir, target),
      store: path.join(sharedDir, `cargo-${sha256(JSON.stringify([target, configs, env])).slice(0, 12)}`),
      marker: markerOf(target),
    }));
  };
  return {
    folders: targetsOf,

    async restore({ tracked }, isFromSetup) {
      const targets = targetsOf(tracked).filter((folder) => !isFromSetup(folder));
      for (const places of placesOf(targets, tracked))
        if (!(await restoreCache(places))) await removeTree(places.folder);
      return false;
    },

    async keep({ tracked }) {
      const targets = targetsOf(tracked);
      const built = targets.filter((target) => fs.existsSync(path.join(dir, target)));
      // Cargo cannot tell when these are stale: it trusts file times and vendored source, and a macro may read any file.
      const own = built.length > 0 && (await ownCrates(dir, targets).catch(() => undefined));
      if (!own) return;
      const isWanted = (file: string): boolean =>
        KEPT_FILES.test(file) && !own.has(CRATE_RECORDS.exec(file)?.[1] ?? "");
      for (const places of placesOf(built, tracked)) await keepCache(places, isWanted);
    },

    includes(file) {
      const [, target, inside = ""] = /^((?:.*?\/)?target)\/(.*)$/s.exec(file) ?? [];
      return target !== undefined && KEPT_FILES.test(inside) && fs.existsSync(markerOf(target));
    },
  };
}
