import fs from "node:fs";
import path from "node:path";
import type { PrivateRepository } from "./private-repository";
import { readOnlyRemotes } from "./read-only-remotes";

const BRANCH = "refs/heads/pawl-checkout";

interface Folders {
  [name: string]: Folders;
}

const FOLDERS: Folders = { refs: { heads: {} }, objects: { info: {} }, info: {}, hooks: {} };

type Setting = [key: string, value: string];

/** What a checkout is told of the user's repository, for tools that run `git describe`, `git diff main` or `git remote`. */
interface RepositoryFacts {
  packedRefs: string;
  remotes: Setting[];
}

const known = new WeakMap<PrivateRepository, Promise<RepositoryFacts>>();

function factsOf(repo: PrivateRepository): Promise<RepositoryFacts> {
  const { origin } = repo;
  const facts =
    known.get(repo) ??
    Promise.all([origin.refs("refs/heads/", "refs/tags/", "refs/remotes/"), readOnlyRemotes(origin.root)]).then(
      ([refs, remotes]) => ({ packedRefs: [...refs].map(([name, id]) => `${id} ${name}\n`).join(""), remotes }),
    );
  known.set(repo, facts);
  return facts;
}

function configLine([key, value]: Setting): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [, section, subsection, name] = /^(\w+)\.(?:(.+)\.)?([\w-]+)$/.exec(key) ?? [];
  return section ? `[${section}${subsection ? ` ${quoted(subsection)}` : ""}]\n\t${name} = ${quoted(value)}\n` : "";
}

/** Leaves exactly these folders in `dir`, with no file. Those that are there stay, since removing a folder is slow. */
function makeEmptyFolders(dir: string, folders: Folders): void {
  const stats = fs.lstatSync(dir, { throwIfNoEntry: false });
  const isSound = stats?.isDirectory() && (stats.mode & 0o700) === 0o700;
  const names = isSound ? fs.readdirSync(dir) : [];
  // A name that is not UTF-8 cannot be removed by its text.
  if (isSound && !names.join().includes("\uFFFD")) {
    for (const name of names.filter((one) => !Object.hasOwn(folders, one)))
      fs.rmSync(path.join(dir, name), { recursive: true, force: true });
  } else {
    fs.rmSync(dir, { recursive: true, force: true });
    fs.mkdirSync(dir, { recursive: true });
  }
  for (const [name, inner] of Object.entries(folders)) makeEmptyFolders(path.join(dir, name), inner);
}

/** Writes anew a repository of the checkout's own, which borrows objects and shares nothing else. Files are quicker than `git init`. */
export async function writeThrowawayGitDir(repo: PrivateRepository, dir: string, head: string): Promise<void> {
  const { commonDir } = repo.origin;
  const alternates = [path.join(repo.dir, "objects"), path.join(commonDir, "objects")];
  const { packedRefs, remotes } = await factsOf(repo);
  const settings = [
    `core.repositoryformatversion=${head.length === 40 ? 0 : 1}`,
    "core.bare=false",
    "commit.gpgsign=false",
    "tag.gpgsign=false",
    "gc.auto=0",
    // Git LFS finds the usual store through the alternates, and needs a place of its own to write.
    ...repo.settings.filter((setting) => setting !== `lfs.storage=${path.join(commonDir, "lfs")}`),
  ].map((setting) => setting.split(/=(.*)/s, 2) as Setting);
  const files = {
    HEAD: `ref: ${BRANCH}\n`,
    [BRANCH]: `${head}\n`,
    "packed-refs": packedRefs,
    "objects/info/alternates": `${alternates.join("\n")}\n`,
    config: [...settings, ...remotes].map(configLine).join(""),
  };
  makeEmptyFolders(dir, FOLDERS);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), content);
  for (const name of ["shallow", "info/exclude", "info/attributes"]) {
    if (fs.existsSync(path.join(repo.dir, name))) fs.copyFileSync(path.join(repo.dir, name), path.join(dir, name));
  }
  // Copies, since a sandbox may hide the user's own.
  for (const key of repo.filterKeys.filter((name) => fs.existsSync(path.join(commonDir, name))))
    fs.cpSync(path.join(commonDir, key), path.join(dir, key), { recursive: true, dereference: true });
}
