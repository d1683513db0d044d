// Installs the committed project outside the checkout, in each way that a user can, and uses it there.
// Run it after `npm run build`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { pnpm, root } from "./pnpm.mjs";

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-installs-")));
const env = { ...process.env, XDG_STATE_HOME: path.join(scratch, "state") };
const tarballs = path.join(scratch, "tarballs");

function folder(name, files = {}) {
  const dir = path.join(scratch, name);
  fs.mkdirSync(dir);
  for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(dir, file), content);
  return dir;
}

const run = (cwd, file, ...args) =>
  execFileSync(file, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
const install = (cwd, ...args) => run(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...args);
const tarballOf = (name) =>
  path.join(
    tarballs,
    fs.readdirSync(tarballs).find((file) => new RegExp(`^pawl-${name}-\\d`).test(file)),
  );

function demoLands(pawl) {
  const { status, recode_count } = JSON.parse(run(scratch, pawl, "demo", "--json"));
  assert.deepEqual([status, recode_count], ["merged", 1]);
}

const CHECKS = {
  "the CLI's tarball"() {
    const dir = folder("from-tarball", { "package.json": "{}" });
    install(dir, tarballOf("cli"));
    demoLands(path.join(dir, "node_modules/.bin/pawl"));
  },

  "a git URL, in a project"() {
    const dir = folder("from-git", { "package.json": "{}" });
    install(dir, `git+${pathToFileURL(root)}`);
    demoLands(path.join(dir, "node_modules/.bin/pawl"));
  },

  "a git URL, globally"() {
    const prefix = folder("global");
    install(scratch, "--global", "--prefix", prefix, `git+${pathToFileURL(root)}`);
    demoLands(path.join(prefix, "bin/pawl"));
  },

  "the libraries, with types"() {
    const dir = folder("library", { "package.json": '{ "type": "module" }' });
    const libraries = fs.readdirSync(path.join(root, "packages")).filter((name) => name !== "temporal");
    install(dir, ...libraries.map(tarballOf), "@types/node@20");
    fs.copyFileSync(path.join(root, "examples/library/run.ts"), path.join(dir, "run.ts"));
    fs.writeFileSync(
      path.join(dir, "all.ts"),
      libraries.map((name, index) => `export * as library${index} from "@pawl/${name}";\n`).join(""),
    );
    // Declarations that had decayed to `any` would let this through, and so fail the compile.
    fs.writeFileSync(
      path.join(dir, "wrong.ts"),
      'import { run } from "@pawl/runtime";\n// @ts-expect-error\nexport const bad = async () => (await run({ intent: "" })).status === "done";\n',
    );
    run(
      dir,
      path.join(root, "node_modules/.bin/tsc"),
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "run.ts",
      "all.ts",
      "wrong.ts",
    );
    run(dir, "node", "all.js");
    assert.match(run(dir, "node", "run.js"), /^merged: passing tests went from 1 to 2$/m);
  },
};

try {
  pnpm(
    "--silent",
    "--recursive",
    "--filter",
    "./packages/*",
    "--filter",
    "@pawl/cli",
    "pack",
    "--pack-destination",
    tarballs,
  );
  for (const [name, check] of Object.entries(CHECKS)) {
    check();
    console.log(`Installed and used: ${name}`);
  }
} catch (error) {
  console.error(error.message, error.stdout ?? "");
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
