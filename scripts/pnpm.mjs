// Runs the pinned pnpm, installing it into an ignored folder first, so that a clone needs only Node and npm.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const { packageManager } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
const home = path.join(root, ".tools", packageManager.replace("@", "-"));
const bin = path.join(home, "node_modules", ".bin");

// `npm install --global` hands these to every nested install, which would then go global too.
const OUTER_INSTALL =
  /^npm_config_(global|prefix|local_prefix|location|omit|include|force|dry_run|install_links|save.*)$/i;

const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_INSTALL.test(name))),
  PATH: `${bin}${path.delimiter}${process.env.PATH}`,
  PAWL_BOOTSTRAPPING: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  npm_config_update_notifier: "false",
};

function run(file, args) {
  const { status, error } = spawnSync(file, args, { cwd: root, env, stdio: "inherit" });
  if (error) console.error(`Could not start ${file}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Ends this process with pnpm's exit code if it fails. */
export function pnpm(...args) {
  if (!fs.existsSync(path.join(bin, "pnpm"))) {
    run("npm", ["install", "--prefix", home, "--no-save", "--no-audit", "--no-fund", "--silent", packageManager]);
  }
  run("pnpm", args);
}

export function install() {
  // For a git URL, npm has filled node_modules its own way first, and pnpm would ask before replacing that.
  pnpm(
    "install",
    "--frozen-lockfile",
    "--config.confirmModulesPurge=false",
    "--reporter=append-only",
    "--loglevel=error",
  );
}

/** The CLI bundles the packages from their source, so it needs none of them built. */
export function buildCli() {
  pnpm("--silent", "--filter", "@pawl/cli", "build");
}
