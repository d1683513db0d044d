import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isPlainFile } from "./history";
import type { GitOutput } from "./launcher";
import { Git } from "./plumbing";
import { PrivateRepository } from "./private-repository";
import type { Repository } from "./repository";

/** For each filter that is set up, LFS aside, one file of `commit` that passes through it. */
async function samples(repo: Repository, git: Git, commit: string): Promise<Map<string, { path: string; id: string }>> {
  const keys = [...(await repo.config("^filter\\..*\\.(clean|smudge|process)$")).keys()];
  const names = keys.map((key) => key.slice("filter.".length, key.lastIndexOf("."))).filter((name) => name !== "lfs");
  if (names.length === 0) return new Map();
  const files = (await repo.listFiles(commit)).filter(isPlainFile);
  const input = files.map((file) => `./${file.path}\0`).join("");
  const fields = await git.list(["check-attr", "-z", "--stdin", "filter"], { input });
  return new Map(
    files.flatMap((file, index) => {
      const name = fields[index * 3 + 2] ?? "";
      return names.includes(name) ? [[name, file] as const] : [];
    }),
  );
}

/** Filters start in the user's checkout, so one that reads the file from disk would store the user's version of it. */
async function ignoresItsInput(git: Git, file: string): Promise<boolean> {
  const store = (input: string): Promise<string> =>
    git.text(["hash-object", "--stdin", `--path=${file}`], { input, answers: [0, 128] });
  const [one, other, empty] = await Promise.all([store("1\n"), store("2\n"), git.text(["hash-object", "--stdin"])]);
  if (one === "" || one === empty || one !== other) return false;
  return one === (await git.text(["hash-object", "--", file], { answers: [0, 128] }));
}

/** Tries each filter in a private repository. One that fails there, or gives another file, needs more than Pawl lends. */
export async function filterObstacles(repo: Repository, git: Git, commit: string): Promise<string[]> {
  const tried = await samples(repo, git, commit);
  if (tried.size === 0) return [];
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-filter-"));
  try {
    const { settings } = await PrivateRepository.open(repo, dir);
    const own = new Git({ cwd: repo.root, env: { GIT_DIR: dir, GIT_WORK_TREE: repo.root }, settings });
    const obstacles: string[] = [];
    for (const [name, file] of tried) {
      if (await ignoresItsInput(git, file.path))
        obstacles.push(
          `The git filter "${name}" reads ${file.path} from disk, so Pawl would store your version in place of an agent's. Make its clean command read its standard input.`,
        );
      const read = (from: Git): Promise<GitOutput> =>
        from.run(["cat-file", "--filters", `--path=${file.path}`, file.id], { answers: [0, 128] });
      const [users, pawls] = await Promise.all([read(git), read(own)]);
      if (pawls.exitCode === 0 && pawls.stdout.equals(users.stdout)) continue;
      const advice =
        users.exitCode === 0
          ? "It needs something from your .git that they lack. Move its settings to your global git config, or its key to a folder outside the repository"
          : "It fails in your checkout too. Install or unlock it";
      obstacles.push(
        `The git filter "${name}" cannot read ${file.path} in Pawl's checkouts. ${advice}, or use a clone without the filter.`,
      );
    }
    return obstacles;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
