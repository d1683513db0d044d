// Each runner's own way to run only what a change affects. Mocha and node:test have none.
import fs from "node:fs";
import path from "node:path";
import { entry, job, repo } from "./job.mjs";

export function ownSelection(base) {
  return {
    vitest: `--changed ${base} --passWithNoTests`,
    jest: `--changedSince ${base} --passWithNoTests`,
    pytest: "--testmon",
  }[entry.runner];
}

/** For a whole run that leaves all that the selection needs. */
export const warmingFlags = () => (entry.runner === "pytest" ? "--testmon" : "");

// pytest-testmon compares with its last run, not with a commit, so its records are kept for each commit.
const recordsIn = (dir) => fs.readdirSync(dir).filter((name) => name.startsWith(".testmondata"));
const folderOf = (commit) => path.join(job.dir, "records", commit);

function copyRecords(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const name of recordsIn(to)) fs.rmSync(path.join(to, name));
  for (const name of recordsIn(from)) fs.copyFileSync(path.join(from, name), path.join(to, name));
}

export const saveRecords = (commit) => copyRecords(repo, folderOf(commit));
export const restoreRecords = (commit) => copyRecords(folderOf(commit), repo);
