import path from "node:path";
import type { Environment } from "@pawl/process";
import type { BuiltInToolchain, DownloadCache } from "../../registry/built-in-toolchain";
import { nameOf } from "../../registry/roles";
import { inPlace, inTurn, sections } from "../shared/runner-settings";
import { AS_PATH_KEY } from "../shared/siblings";
import { cargoCache } from "./build-cache";
import { detection, detectRust, RUST_RUNNER } from "./detect";
import { clippy } from "./linters/clippy";
import { cargoTest } from "./runners/cargo-test";
import { readSnapshots } from "./snapshots";
import { rustSyntax } from "./syntax";

const MANIFEST = /^Cargo\.toml$/;
const LOCAL_ASSERTIONS = /^\s*(pretty_assertions|assert_\w+)\s*=.*\bpath\s*=.*/gm;

function downloadCaches(env: Environment, home: string): DownloadCache[] {
  const cargo = env.CARGO_HOME ?? path.join(home, ".cargo");
  return [{ marker: MANIFEST, present: cargo, folders: [path.join(cargo, "registry"), path.join(cargo, "git")] }];
}

export const rust: BuiltInToolchain = {
  apiVersion: 1,
  name: "rust",
  files: {
    code: /\.rs$/i,
    test: /^tests?\.rs$|_tests\.rs$/,
    support: /\.snap\.new$/i,
    runnerConfig: /^nextest\.toml$/,
    manifest: MANIFEST,
    dependencies: MANIFEST,
    linterConfig: /^(\.?clippy\.toml|Cargo\.toml|rust-toolchain(\.toml)?)$/,
  },
  detect: detectRust,
  testCommand: RUST_RUNNER,
  runners: [cargoTest],
  linters: [clippy],
  machine: {
    programs: ["cargo", "rustc"],
    variables: ["RUSTFLAGS", "RUSTUP_TOOLCHAIN"],
    versionFiles: [".rustup/settings.toml", ".rustup/toolchains"],
  },

  lockfiles: [[MANIFEST, /^Cargo\.lock$/]],
  names: {
    testCode: /\.rs$/,
    alwaysSource: /^Cargo\.(toml|lock)$/,
    setupInput: MANIFEST,
    packageRoot: MANIFEST,
    lintedSource: /\.rs$/,
    quotesValues: /\.rs$/,
    tooling: /^build\.rs$/,
    sharedLintSettings: MANIFEST,
    lintedByDefault: MANIFEST,
  },
  patterns: {
    linter: /^cargo clippy( |$)/,
    install: /^cargo fetch/,
    routine: /^cargo build( |$)/,
    changesMachine: /^(rustup|cargo install)( |$)/,
    leavesTestsOut: / --(?:skip|exclude)[= ](\S+)/,
    runsNoTests: /^cargo .* --no-run( |$)/,
    ciVariable: /^(RUST(DOC)?FLAGS|(CARGO|RUSTC|RUSTUP)_\w+)$/i,
    wrongVersion: /requires? rustc \d/,
    publishingCode: /\bcargo\W{1,6}(publish|upload|push)\b/,
    lintSection: /^lints$/,
  },
  detection,
  checkout: {
    downloadCaches,
    buildCache: { name: "cargo", open: cargoCache },
    siblings: [[MANIFEST, AS_PATH_KEY]],
  },
  code: {
    readSnapshots,
    runnerSettings: [
      {
        file: MANIFEST,
        restore: inTurn(
          sections("test|profile\\.test"),
          inPlace(/^(?:test|doctest|harness|autotests)\s*=\s*false.*$/gm),
        ),
      },
    ],
    packageName: (file, text) =>
      MANIFEST.test(nameOf(file)) ? /^name\s*=\s*"(.+)"/m.exec(text)?.[1]?.replaceAll("-", "_") : undefined,
    redirectedLibraries: (file, text) => (MANIFEST.test(nameOf(file)) && text.match(LOCAL_ASSERTIONS)) || [],
  },
  syntax: rustSyntax,
};
