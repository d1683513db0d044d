// What JavaScript's tools keep outside a checkout's files, or read there.

import path from "node:path";
import type { Environment } from "@pawl/process";
import type { CheckoutHints, DownloadCache } from "../../registry/built-in-toolchain";
import { AS_A_WORD } from "../shared/siblings";
import { foreignLinks } from "./foreign-links";
import { jestCache } from "./jest-cache";
import { rebuild } from "./rebuild";

function pnpmHome(env: Environment, home: string): string {
  const dataHome = env.XDG_DATA_HOME ?? path.join(home, process.platform === "darwin" ? "Library" : ".local/share");
  return env.PNPM_HOME ?? path.join(dataHome, "pnpm");
}

function downloadCaches(env: Environment, home: string): DownloadCache[] {
  const cacheHome = env.XDG_CACHE_HOME ?? path.join(home, ".cache");
  const store = env.npm_config_store_dir ?? path.join(pnpmHome(env, home), "store");
  return [
    // A checkout is a mount of its own, so pnpm would start an empty store inside each.
    {
      marker: /^pnpm-/,
      present: pnpmHome(env, home),
      folders: [store],
      variables: {
        npm_config_store_dir: store,
        pnpm_config_store_dir: store,
        // pnpm 11 sets this by itself under CI. Checks see CI and `setup` does not, so each check would install again.
        pnpm_config_enable_global_virtual_store: "false",
      },
    },
    { marker: /^\.yarnrc\.yml$/, present: path.join(home, ".yarn"), folders: [path.join(home, ".yarn/berry")] },
    // Run by root, Yarn 1 ignores HOME, and then falls back to /tmp.
    {
      marker: /^yarn\.lock$/,
      present: cacheHome,
      folders: [],
      variables: process.platform === "darwin" ? {} : { XDG_CACHE_HOME: cacheHome },
    },
    { marker: /^bun\.lockb?$/, present: path.join(home, ".bun"), folders: [path.join(home, ".bun/install/cache")] },
  ];
}

export const checkout: CheckoutHints = {
  downloadCaches,
  downloadedPrograms: {
    marker: /(^|\/)pnpm-[^/]*\.yaml$/,
    variable: "PNPM_HOME",
    usual: pnpmHome,
    versionsIn: [".tools/pnpm", ".tools/@pnpm+exe", "nodejs"],
  },
  buildCache: { name: "jest", open: jestCache },
  rebuild,
  siblings: [
    [/^package\.json$/, String.raw`"(?:file|link|portal|workspace):|"workspaces"\s*:[^\]]*?"`],
    [/^[jt]sconfig.*\.json$/, String.raw`"(?:extends|path)"\s*:\s*"|\[\s*"`],
    [/^pnpm-workspace\.yaml$/, AS_A_WORD],
  ],
  foreignPackages: foreignLinks,
};
