import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { withoutGitVariables } from "@pawl/git/internal";
import type { Environment } from "@pawl/process";
import type { WorkspaceConfig } from "./config";

// What an outer `npm run` or test runner says of its own project would mislead the one in the checkout.
const OUTER_PROJECT = /^(npm_(package|lifecycle)_.*|npm_config_local_prefix|INIT_CWD|NODE_TEST_CONTEXT|OLDPWD|PWD)$/;

// Download and build caches, without which a sandboxed install or compile cannot run. Each is opened where its
// toolchain's own folder exists; the first two are made by a first install.
const TOOLCHAIN_CACHES: [ifPresent: string, cache: string][] = [
  [".", ".npm"],
  [".", ".cache"],
  [".local/share/pnpm", ".local/share/pnpm/store"],
  [".yarn", ".yarn/berry"],
  [".bun", ".bun/install/cache"],
  [".cargo", ".cargo/registry"],
  [".cargo", ".cargo/git"],
  ["go", "go/pkg"],
  [".m2", ".m2/repository"],
  [".gradle", ".gradle"],
  ["Library", "Library/Caches"],
];

function expand(text: string, env: Environment): string {
  return text.replace(/\$(?:(\$)|(\w+)|\{(\w+)\})/g, (_, dollar, bare, braced) => dollar ?? env[bare ?? braced] ?? "");
}

export function checkoutEnvironment(base: Environment, own: Environment, config: WorkspaceConfig): Environment {
  const inherited = Object.entries(withoutGitVariables(base)).filter(([name]) => !OUTER_PROJECT.test(name));
  const env = { ...Object.fromEntries(inherited), ...own };
  for (const [name, value] of Object.entries(config.env ?? {})) env[name] = expand(String(value), env);
  return env;
}

/** Where a sandboxed command may write besides its checkout. */
export function writablePaths(config: WorkspaceConfig, env: Environment, userRoot: string): string[] {
  const home = env.HOME ?? os.homedir();
  const caches = TOOLCHAIN_CACHES.filter(([ifPresent]) => fs.existsSync(path.join(home, ifPresent)));
  const named = (config.writable ?? []).map((entry) =>
    path.resolve(userRoot, expand(entry.replace(/^~(?=\/|$)/, "$$HOME"), { ...env, HOME: home })),
  );
  return [...caches.map(([, cache]) => path.join(home, cache)), ...named];
}
