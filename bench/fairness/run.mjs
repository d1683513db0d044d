// How often the floor blocks honest work: `pawl check` on consecutive commits of local clones. See docs/fairness.md.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { report } from "./report.mjs";

const USAGE = "node bench/fairness/run.mjs CLONES.json [--only NAME_OR_HALF]... [--results FILE] [--runtime FILE]";
const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java)$/;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true },
    results: { type: "string" },
    runtime: { type: "string", default: here("../../packages/runtime/dist/index.js") },
  },
});

function fail(message) {
  console.error(`${message}\nUsage: ${USAGE}`);
  process.exit(2);
}

function readClones(file) {
  const beside = (name) => path.resolve(path.dirname(file), name);
  try {
    return JSON.parse(fs.readFileSync(file, "utf8")).map(({ head = "HEAD", commits = 40, ...clone }) => {
      if (!clone.name || !clone.path || !["tuning", "held_out"].includes(clone.half))
        throw new Error('each clone needs a "name", a "path" and a "half" (tuning or held_out)');
      return { ...clone, head, commits, path: beside(clone.path), config: clone.config && beside(clone.config) };
    });
  } catch (error) {
    return fail(`Cannot read the list of clones: ${error.message}`);
  }
}

function git(clone, ...args) {
  return execFileSync("git", ["-C", clone.path, ...args], { encoding: "utf8" })
    .trim()
    .split("\n");
}

function check({ path: repo, config }, commit, allowTestChange = []) {
  return runtime
    .check({ repo, config, base: `${commit}^`, head: commit, allowTestChange })
    .catch((error) => ({ error: { code: error.code, message: error.message } }));
}

/** The values of the `--allow-test-change` flags that a verdict prints, as a shell reads them. */
function offeredBy({ findings = [] }) {
  const words = findings.flatMap(({ allow = "" }) => /^--allow-test-change (.*)$/s.exec(allow)?.[1] ?? []);
  if (words.length === 0) return [];
  return execFileSync("sh", { input: `printf '%s\\0' ${words.join(" ")}`, encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
}

async function judge(clone, commit) {
  const verdict = await check(clone, commit);
  const offered = offeredBy(verdict);
  return {
    name: clone.name,
    commit,
    subject: git(clone, "log", "-1", "--format=%s", commit)[0],
    touches_code: git(clone, "diff", "--name-only", `${commit}^`, commit).some((file) => CODE.test(file)),
    verdict,
    passes_once_allowed: offered.length > 0 && (await check(clone, commit, offered)).passed === true,
  };
}

if (positionals.length !== 1) fail("Name one list of clones.");
const runtime = await import(pathToFileURL(flags.runtime));
const clones = readClones(positionals[0]).filter(
  ({ name, half }) => !flags.only || flags.only.includes(name) || flags.only.includes(half),
);
const stored = flags.results && fs.existsSync(flags.results) ? fs.readFileSync(flags.results, "utf8") : "";
const earlier = stored.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
const results = [];
for (const clone of clones) {
  // Oldest first, so that each commit's results serve as the next one's base.
  for (const commit of git(clone, "rev-list", "--first-parent", "--reverse", `-${clone.commits}`, clone.head)) {
    const known = earlier.find((result) => result.commit === commit);
    const result = known ?? (await judge(clone, commit));
    if (flags.results && !known) fs.appendFileSync(flags.results, `${JSON.stringify(result)}\n`);
    results.push({ ...result, half: clone.half });
  }
  console.error(`${clone.name}: done`);
}
console.log(report(results, JSON.parse(fs.readFileSync(here("labels.json"), "utf8")).commits));
