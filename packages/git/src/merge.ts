// git reads a merge's attributes, drivers' scripts and submodules from the working tree, and a private repository has
// none. So a merge that needs them runs in a folder that holds just those.
import fs from "node:fs";
import path from "node:path";
import { type History, isPlainFile, type TreeEntry } from "./history";
import { Git } from "./plumbing";
import { SUBMODULE_MODE } from "./submodules";

export interface MarkedMerge {
  clean: boolean;
  tree: string;
  conflicts: string[];
}

/** The keys of git config that decide how a merge comes out. */
export const MERGE_CONFIG =
  "merge\\.(.*\\.(driver|recursive)|default|renormalize|renames|renamelimit|directoryrenames|conflictstyle)|diff\\.(renames|renamelimit|algorithm)";

const DRIVER_TIMEOUT_MS = 10 * 60_000;

interface Merger {
  history: History;
  git: Git;
  /** The top of the user's checkout. */
  userDir: string;
  scratchDir: string;
}

const staysInside = (file: string): boolean => !file.split("/").some((part) => part === ".." || part === ".git");

function writeIn(dir: string, file: string, content: string | Buffer): void {
  fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
  fs.writeFileSync(path.join(dir, file), content);
}

/** With a submodule's history, git takes the later of two commits. */
async function linkSubmodule(dir: string, userDir: string, { path: file }: TreeEntry): Promise<void> {
  const own = path.join(userDir, file, ".git");
  const args = ["rev-parse", "--resolve-git-dir", own];
  const gitDir = fs.existsSync(own) && (await new Git({ cwd: userDir }).text(args, { answers: [0, 128] }));
  if (gitDir) writeIn(dir, `${file}/.git`, `gitdir: ${gitDir}\n`);
}

/**
 * Links each path that a driver's command names to the user's checkout. A driver runs outside the sandbox, so it must
 * not be a script of the change under judgement. Nor does it run in the user's checkout, since some write where they run.
 */
function linkNamedPaths(dir: string, userDir: string, drivers: string[]): void {
  for (const word of drivers.flatMap((command) => command.split(/[\s"'=;&|()<>]+/))) {
    const parts = word.split("/").filter((part) => part !== "" && part !== ".");
    if (parts.includes("..") || !fs.existsSync(path.join(userDir, ...parts))) continue;
    const paths = parts.map((_, index) => path.join(...parts.slice(0, index + 1)));
    const first = paths.find((file) => !fs.existsSync(path.join(dir, file)));
    if (first) fs.symlinkSync(path.join(userDir, first), path.join(dir, first));
  }
}

async function mergeTree(git: Git, ours: string, theirs: string, timeoutMs?: number): Promise<MarkedMerge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { exitCode, stdout } = await git.run(args, { answers: [0, 1], timeoutMs });
  const [tree = "", ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  // Exit code 1 with no tree is a failure to merge at all, as when an object is missing.
  if (tree === "") await git.run(args, { timeoutMs });
  return { clean: exitCode === 0, tree, conflicts };
}

/** Merges as `git merge THEIRS` would in the user's clone with `ours` checked out. */
export async function mergeCommits(merger: Merger, ours: string, theirs: string): Promise<MarkedMerge> {
  const { history, git, userDir, scratchDir } = merger;
  const files = await history.listFiles(ours);
  const attributes = files.filter(
    ({ path: file, mode }) => /(^|\/)\.gitattributes$/.test(file) && isPlainFile({ mode }) && staysInside(file),
  );
  const submodules = files.filter(({ path: file, mode }) => mode === SUBMODULE_MODE && staysInside(file));
  const drivers = git.settings().flatMap((setting) => /^merge\..*?\.driver=(.*)/s.exec(setting)?.[1] ?? []);
  if (attributes.length + submodules.length + drivers.length === 0) return mergeTree(git, ours, theirs);

  const dir = fs.mkdtempSync(path.join(scratchDir, "merge-"));
  try {
    const contents = await history.readBlobs(attributes.map(({ id }) => id));
    for (const [index, { path: file }] of attributes.entries()) writeIn(dir, file, contents[index] ?? "");
    for (const submodule of submodules) await linkSubmodule(dir, userDir, submodule);
    linkNamedPaths(dir, userDir, drivers);
    const inFolder = git.with({ cwd: dir, env: { GIT_WORK_TREE: dir } });
    return await mergeTree(inFolder, ours, theirs, drivers.length > 0 ? DRIVER_TIMEOUT_MS : undefined);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
