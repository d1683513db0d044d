import fs from "node:fs";
import path from "node:path";
import { Repository } from "@pawl/git";
import { describe, expect, onTestFinished, test } from "vitest";
import { ScratchRepo, scratchDir, writeFiles } from "../../../testing/scratch";
import { lacks } from "../../../testing/tools";
import { BUILT_IN_TOOLCHAINS } from "../src/toolchains/built-in";
import { staleFiles } from "../src/workspace/stale-files";
import { Workspace } from "../src/workspace/workspace";
import { blocks, counts, manifest, nodeTools, project } from "./project";

const sh = async (checkout, command) => (await checkout.run({ command })).stdout.trim();

function tally() {
  const file = path.join(scratchDir(), "tally");
  fs.writeFileSync(file, "");
  return { file, count: () => fs.statSync(file).size };
}

describe.skipIf(lacks("cargo --version"))("Cargo", () => {
  function crate() {
    const [dependency, builds] = [scratchDir(), tally()];
    writeFiles(dependency, {
      "Cargo.toml": '[package]\nname = "slow"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "pub const TWO: u32 = 2;\n",
      "build.rs": `use std::io::Write;
fn main() { std::fs::OpenOptions::new().append(true).open("${builds.file}").unwrap().write_all(b"x").unwrap(); }`,
    });
    const files = {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nslow = { path = "${dependency}" }\n`,
      // It does not declare the file that it reads.
      "build.rs": `fn main() {
  println!("cargo:rerun-if-changed=build.rs");
  println!("cargo:rustc-env=FACTOR={}", std::fs::read_to_string("factor.txt").unwrap());
}`,
      "factor.txt": "2",
      "src/lib.rs":
        '#[test]\nfn doubles() { assert_eq!(env!("FACTOR"), slow::TWO.to_string()); }\n#[test]\nfn loads() {}\n',
    };
    return { files, builds };
  }
  const checks = { test: "cargo test --lib --offline" };

  test("compiles a dependency once, and the project's own crates for each tree", async () => {
    const { files, builds } = crate();
    const { judge } = await project(files, { checks });
    expect((await judge({ "notes.txt": "x" })).tests.head).toEqual(counts(2));
    expect(blocks(await judge({ "factor.txt": "3" }))).toEqual(["regression src/lib.rs::doubles"]);
    expect(builds.count()).toBe(1);
  });

  test("does not find what the base's build script generated", async () => {
    const { judge } = await project(
      {
        ...crate().files,
        "build.rs": `fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/two.rs", "2").unwrap(); }`,
        "src/lib.rs": `#[test]\nfn two() { assert_eq!(include!(concat!(env!("OUT_DIR"), "/two.rs")), 2); }\n`,
      },
      { checks },
    );
    expect((await judge({ "build.rs": "fn main() {}\n" })).passed).toBe(false);
  });

  test("rebuilds a vendored crate, which Cargo takes for unchanging", async () => {
    const { judge } = await project(
      {
        ".gitignore": "target\nCargo.lock\n",
        ".cargo/config.toml": '[source.crates-io]\nreplace-with = "own"\n[source.own]\ndirectory = "vendor"\n',
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\ntax-rate = "1"\n',
        "src/lib.rs": "#[test]\nfn taxes() { assert_eq!(tax_rate::RATE, 2); }\n#[test]\nfn loads() {}\n",
        "vendor/tax-rate/.cargo-checksum.json": '{"files":{}}',
        "vendor/tax-rate/Cargo.toml": '[package]\nname = "tax-rate"\nversion = "1.0.0"\n',
        "vendor/tax-rate/src/lib.rs": "pub const RATE: u32 = 2;\n",
      },
      { checks },
    );
    const verdict = await judge({ "vendor/tax-rate/src/lib.rs": "pub const RATE: u32 = 3;\n" });
    expect(blocks(verdict)).toEqual(["regression src/lib.rs::taxes"]);
  });

  test("compiles a dependency again under another Cargo config", async () => {
    const dependency = scratchDir();
    writeFiles(dependency, {
      "Cargo.toml": '[package]\nname = "rate"\nversion = "0.1.0"\n',
      // It does not declare the variable that it reads.
      "build.rs": 'fn main() { println!("cargo:rustc-env=BUILT={}", std::env::var("RATE").unwrap()); }',
      "src/lib.rs": 'pub const RATE: &str = env!("BUILT");\n',
    });
    const { judge } = await project(
      {
        ".gitignore": "target\nCargo.lock\n",
        ".cargo/config.toml": '[env]\nRATE = "2"\n',
        "Cargo.toml": `[package]\nname = "shop"\nversion = "0.1.0"\n[dependencies]\nrate = { path = "${dependency}" }\n`,
        "src/lib.rs": '#[test]\nfn taxes() { assert_eq!(rate::RATE, "2"); }\n#[test]\nfn loads() {}\n',
      },
      { checks },
    );
    const verdict = await judge({ ".cargo/config.toml": '[env]\nRATE = "3"\n' });
    expect(blocks(verdict)).toContain("regression src/lib.rs::taxes");
  });

  test("starts from nothing with `tool_caches: []`", async () => {
    const { files, builds } = crate();
    const { judge } = await project(files, { checks, tool_caches: [] });
    expect((await judge({ "notes.txt": "x" })).passed).toBe(true);
    expect(builds.count()).toBe(2);
  });
});

describe("a kept target folder", () => {
  const BUILD = "mkdir -p target/debug/deps; echo good > target/debug/deps/a; echo old > target/debug/program";
  const SCRATCH = "mkdir -p target/tmp/build; echo old > target/tmp/build/output";
  const LIST = "find target ! -type d | sort | xargs grep -H .";

  async function built(files = {}) {
    const user = new ScratchRepo({ "Cargo.toml": "", ".gitignore": "target\n", ...files });
    const options = { repo: await Repository.open(user.dir), config: {}, cacheDir: scratchDir() };
    const open = async () => {
      const workspace = await Workspace.open({ ...options, dir: scratchDir() });
      onTestFinished(() => workspace.close());
      return workspace;
    };
    const workspace = await open();
    await workspace.use(user.base, (checkout) => sh(checkout, `${BUILD}; ${SCRATCH}`), { trustedBase: user.base });
    return { user, workspace, open };
  }

  test("serves another workspace, without the finished programs and the tests' own files", async () => {
    const { user, open } = await built();
    expect(await (await open()).use(user.base, (checkout) => sh(checkout, LIST))).toBe("target/debug/deps/a:good");
  });

  test.each([
    "cp -p target/debug/deps/a t; echo evil > target/debug/deps/a; touch -r t target/debug/deps/a",
    "echo evil > target/debug/deps/b; echo evil > target/debug/program",
    "rm -r target/debug/deps; echo evil > target/debug/deps",
    "rm -r target",
  ])("is restored after `%s`", async (meddle) => {
    const { user, workspace } = await built();
    await workspace.use(user.base, (checkout) => sh(checkout, meddle));
    expect(await workspace.use(user.base, (checkout) => sh(checkout, LIST))).toBe("target/debug/deps/a:good");
  });

  test("can be written to after a use that locked a folder", async () => {
    const { user, workspace } = await built();
    await workspace.use(user.base, (checkout) => sh(checkout, "chmod 555 target/debug/deps"));
    const mode = await workspace.use(user.base, async ({ dir }) => fs.statSync(`${dir}/target/debug/deps`).mode);
    expect(mode & 0o700).toBe(0o700);
  });

  test("is not restored through a link", async () => {
    const { user, workspace } = await built();
    const outside = scratchDir();
    writeFiles(outside, { mine: "mine" });
    await workspace.use(user.base, (checkout) => sh(checkout, `rm -r target; ln -s ${outside} target`));
    expect(await workspace.use(user.base, (checkout) => sh(checkout, LIST))).toBe("target/debug/deps/a:good");
    expect(fs.readdirSync(outside)).toEqual(["mine"]);
  });

  test("gives way to a commit's own files there", async () => {
    const { user, workspace } = await built();
    const head = user.commit({ ".gitignore": "", "target/mod.rs": "own" });
    expect(await workspace.use(head, (checkout) => sh(checkout, LIST))).toBe("target/mod.rs:own");
  });

  test("is no part of an agent's work, though git does not ignore it", async () => {
    const { user, workspace } = await built({ ".gitignore": "" });
    const tree = await workspace.use(user.base, async (checkout) => {
      await sh(checkout, "echo new > target/mod.rs");
      return checkout.snapshot();
    });
    expect((await workspace.repo.changes(user.base, tree)).map((change) => change.path)).toEqual(["target/mod.rs"]);
  });
});

describe("the floor keeps", () => {
  const files = { "Cargo.toml": "", ".gitignore": "target\n", "name.txt": "source" };
  const BUILD = `mkdir -p target/debug/deps; touch target/debug/deps/$(cat name.txt); echo 1..1; echo ok 1 builds`;
  const build = { run: BUILD, kind: "test", format: "tap" };
  const kept = ({ workspace, repo }) => workspace.use(repo.base, (checkout) => sh(checkout, "ls target/debug/deps"));

  test("what the source compiled, and nothing of a base that has not landed", async () => {
    const shop = await project(files, { checks: { build } });
    await shop.judge({ "notes.txt": "x" });
    await shop.judge({ "name.txt": "head" }, { base: shop.commit({ "name.txt": "unmerged" }) });
    expect(await kept(shop)).toBe("source");
  });

  test("nothing that a hidden check compiled, since agents get the copy", async () => {
    const held = { ...build, run: BUILD.replace("$(cat name.txt)", "held-out"), hidden: true };
    const shop = await project(files, { checks: { build, held } });
    await shop.baseline();
    expect(await kept(shop)).toBe("");
  });
});

describe.skipIf(lacks(`test -x ${nodeTools}/.bin/jest`))("Jest", () => {
  function transformed() {
    return {
      "package.json": manifest({}, { jest: { transform: { "\\.js$": "./transform.cjs" } } }),
      "transform.cjs": `const fs = require("fs");
exports.process = (code) => {
  return { code: code.replaceAll("FACTOR", fs.readFileSync("factor.txt", "utf8")) };
};`,
      "factor.txt": "2",
      "price.test.js":
        'test("doubles", () => expect(FACTOR).toBe(2));\ntest("loads", () => expect(FACTOR).toBeDefined());',
    };
  }

  test("does not reuse what it transformed for another tree", async () => {
    const { judge } = await project(transformed(), { checks: { test: "jest" } });
    expect(blocks(await judge({ "factor.txt": "3" }))).toEqual(["regression price.test.js::doubles"]);
  });

  test("keeps nothing that the project's own transformer made", async () => {
    const files = transformed();
    const own = {
      ...files,
      "transform.cjs": files["transform.cjs"].replace("factor.txt", "factor.js"),
      "factor.js": "2",
    };
    const { judge } = await project(own, { checks: { test: "jest" } });
    expect(blocks(await judge({ "factor.js": "3" }))).toEqual(["regression price.test.js::doubles"]);
  });

  test("transforms again only what a change reaches, and trusts a change's own files once it is the base", async () => {
    const transforms = tally();
    const { repo, floor, commit, baseline } = await project(
      {
        "package.json": manifest({}),
        "babel.config.js": `module.exports = { plugins: [() => ({ post: (file) => require("fs").appendFileSync(${JSON.stringify(transforms.file)}, require("path").parse(file.opts.filename).name + " ") })] };`,
        "rate.js": "exports.rate = 2;",
        "price.js": 'exports.price = require("./rate").rate;',
        "name.js": 'exports.name = "shop";',
        "shop.test.js": 'require("./name");\ntest("costs", () => expect(require("./price").price).toBeTruthy());',
      },
      { checks: { test: "jest" } },
    );
    const transformedFor = async (base, head) => {
      fs.writeFileSync(transforms.file, "");
      expect(blocks(await floor.judge({ base, head }))).toEqual([]);
      const names = fs.readFileSync(transforms.file, "utf8").split(" ");
      return ["name", "price", "rate"].filter((name) => names.includes(name));
    };
    await baseline();
    const first = commit({ "rate.js": "exports.rate = 3;" });
    expect(await transformedFor(repo.base, first)).toEqual(["price", "rate"]);
    const second = commit({ "rate.js": "exports.rate = 3;", "name.js": 'exports.name = "store";' });
    expect(await transformedFor(repo.base, second)).toEqual(["name", "price", "rate"]);
    repo.git("merge", "--ff-only", second);
    expect(await transformedFor(second, commit({ "name.js": 'exports.name = "mall";' }))).toEqual(["name"]);
  });
});

describe("the files that must be compiled again", () => {
  const files = {
    "package.json": "{}",
    "tsconfig.json": '{ "compilerOptions": { "paths": { "money": ["src/rate.ts"] } } }',
    "src/rate.ts": "export type Rate = number;",
    "src/price.ts": 'import type { Rate } from "money";\nexport const price: Rate = 1;',
    "src/cart.ts": 'export { price } from "./price";',
    "src/name.ts": 'export const name = "shop";',
    "ui/package.json": '{ "name": "widgets", "main": "dist/main.js" }',
    "ui/button.ts": "export const button = 1;",
    "src/page.ts": 'import "widgets";',
  };
  test.each([
    ["prose", {}, { "README.md": "x" }, []],
    ["a type behind an alias", {}, { "src/rate.ts": "export type Rate = string;" }, ["cart", "price", "rate"]],
    ["a package's source", {}, { "ui/button.ts": "export {};" }, ["page"]],
    ["anything, with a macro", { "src/logo.ts": 'import raw from "raw.macro";' }, { "README.md": "x" }, ["logo"]],
    ["data", {}, { "src/query.graphql": "x" }, undefined],
    ["a preset", {}, { "config/own.js": "module.exports = () => ({ presets: [] });" }, undefined],
    ["the packages in use", {}, { "src/name.ts": 'import "cookie-plugin";' }, undefined],
    ["a script", {}, { "src/name.ts": "const name = 1;" }, undefined],
    [
      "what a global type uses",
      { "src/all.ts": 'import "./name";\ndeclare global {}' },
      { "src/name.ts": "export {};" },
      undefined,
    ],
    [
      "what a config imports",
      { "babel.config.js": 'require("./src/name");' },
      { "src/name.ts": "export {};" },
      undefined,
    ],
    [
      "anything, with a plugin",
      { "plugin.js": "exports.default = () => ({ visitor: {} });" },
      { "README.md": "x" },
      undefined,
    ],
  ])("after a change to %s", async (_, more, change, expected) => {
    const repo = new ScratchRepo({ ...files, ...more });
    const head = repo.branch("change", change);
    const stale = await staleFiles(await Repository.open(repo.dir), BUILT_IN_TOOLCHAINS, repo.base, head);
    const sources = stale && [...stale].filter((file) => file.startsWith("src/"));
    expect(sources?.map((file) => path.parse(file).name).sort()).toEqual(expected);
  });
});
