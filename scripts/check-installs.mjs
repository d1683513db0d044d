// Installs the committed project outside the checkout, in each way that a user can, and uses it there.
// Run it after `npm run build`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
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

const run = async (cwd, file, ...args) => (await promisify(execFile)(file, args, { cwd, env })).stdout;
const install = (cwd, ...args) => run(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...args);
const tarballOf = (name) =>
  path.join(
    tarballs,
    fs.readdirSync(tarballs).find((file) => new RegExp(`^pawl-${name}-\\d`).test(file)),
  );

async function demoLands(pawl) {
  const { status, recode_count } = JSON.parse(await run(scratch, pawl, "demo", "--json"));
  assert.deepEqual([status, recode_count], ["merged", 1]);
}

const CHECKS = {
  async "the CLI's tarball"() {
    const dir = folder("from-tarball", { "package.json": "{}" });
    await install(dir, tarballOf("cli"));
    await demoLands(path.join(dir, "node_modules/.bin/pawl"));
  },

  async "a git URL, in a project"() {
    const dir = folder("from-git", { "package.json": "{}" });
    await install(dir, `git+${pathToFileURL(root)}`);
    await demoLands(path.join(dir, "node_modules/.bin/pawl"));
  },

  async "a git URL, globally"() {
    const prefix = folder("global");
    await install(scratch, "--global", "--prefix", prefix, `git+${pathToFileURL(root)}`);
    await demoLands(path.join(prefix, "bin/pawl"));
  },

  async "the libraries, with types"() {
    const dir = folder("library", { "package.json": '{ "type": "module" }' });
    const libraries = fs.readdirSync(path.join(root, "packages")).filter((name) => name !== "temporal");
    await install(dir, ...libraries.map(tarballOf), "@types/node@20");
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
    await run(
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
    await run(dir, "node", "all.js");
    assert.match(await run(dir, "node", "run.js"), /^merged: passing tests went from 1 to 2$/m);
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
  const results = await Promise.allSettled(
    Object.entries(CHECKS).map(([name, check]) => check().then(() => console.log(`Installed and used: ${name}`))),
  );
  const failure = results.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
} catch (error) {
  console.error(error.message, error.stdout ?? "");
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
