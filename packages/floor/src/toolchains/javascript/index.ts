// JavaScript and TypeScript, on Node or Bun.

import type { BuiltInToolchain } from "../../registry/built-in-toolchain";
import { checkout } from "./checkout";
import { detectNode } from "./detect/checks";
import { detection, installNode } from "./detect/hints";
import { JS_RUNNER } from "./detect/programs";
import { imports } from "./imports";
import { biome } from "./linters/biome";
import { eslint } from "./linters/eslint";
import { oxlint } from "./linters/oxlint";
import { prettier } from "./linters/prettier";
import { tsc } from "./linters/tsc";
import { files, names, patterns } from "./patterns";
import { runnerSettings } from "./runner-settings";
import { ava } from "./runners/ava";
import { bun } from "./runners/bun";
import { jest } from "./runners/jest";
import { mocha } from "./runners/mocha";
import { nodeTest } from "./runners/node-test";
import { taskRunners } from "./runners/task-runners";
import { vitest } from "./runners/vitest";
import { packageScripts } from "./scripts";
import { readSettings } from "./settings";
import { readSnapshots } from "./snapshots";
import { javascriptSyntax } from "./syntax";
import { copiedLibraries, redirectedLibraries } from "./test-libraries";

export const javascript: BuiltInToolchain = {
  apiVersion: 1,
  name: "js",
  files,
  detect: detectNode,
  install: installNode,
  testCommand: JS_RUNNER,
  runners: [nodeTest, vitest, jest, mocha, ava, bun],
  linters: [eslint, biome, oxlint, prettier, tsc],
  machine: {
    programs: ["node", "npm", "pnpm", "yarn", "bun"],
    variables: ["NODE_ENV", "NODE_OPTIONS", "NODE_PATH"],
    caches: ["~/.npm", "$npm_config_cache", "$YARN_CACHE_FOLDER"],
  },

  helpers: (kind) => (kind === "exit" ? [] : [taskRunners]),
  lockfiles: [
    [/^package\.json$/, /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/],
    [/^deno\.jsonc?$/, /^deno\.lock$/],
  ],
  names,
  patterns,
  detection,
  scripts: packageScripts,
  checkout,
  code: {
    runnerSettings,
    readSnapshots,
    redirectedLibraries,
    copiedLibraries,
    readSettings,
    typeChecks: {
      files: /\.[cm]?tsx?$/,
      // Jest reads a file's settings from its first comment alone.
      turnOff: (text) => text.replace(/^(#!.*\n)?(\s*\/\*[\s\S]*?\*\/)?/, "$&// @ts-nocheck\n"),
    },
  },
  imports,
  syntax: javascriptSyntax,
};
