import path from "node:path";
import { DURABLE, Git, GitError } from "./command";
import type { PrivateRepository } from "./private-repository";
import type { Repository } from "./repository";

const FILE = "parcel";
const NETWORK_TIMEOUT_MS = 10 * 60_000;
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="];
const SENDER = ["-c", "user.name=Pawl", "-c", "user.email=pawl@localhost"];
const REFS_PER_PUSH = 200;

export interface Parcel {
  data: Uint8Array;
  /** They travel with it, history included. */
  commits: string[];
}

/**
 * Carries parcels between clones through a remote. A parcel is a commit, under the ref `FOLDER/ID`. Commands run in the
 * user's repository, for its remotes and credentials, and add nothing to it but objects.
 */
export class Exchange {
  readonly #repo: Repository;
  readonly #git: Git;
  readonly #remote: string;
  #lastReceived: string | undefined;

  /** `remote` is a remote's name or a URL. */
  constructor(repo: Repository, remote: string) {
    this.#repo = repo;
    this.#git = new Git({ cwd: repo.root });
    this.#remote = remote;
  }

  async #talk(git: Git, command: string[], operands: string[], signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    const { child, done } = git.start([...command, "--", this.#remote, ...operands]);
    child.stdin.end();
    const end = (): void => {
      child.kill();
      // An ssh that hangs would hold them open.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    };
    const timer = setTimeout(end, NETWORK_TIMEOUT_MS);
    signal?.addEventListener("abort", end);
    const { exitCode, stdout, stderr } = await done;
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    if (exitCode === 0) return stdout.toString();
    signal?.throwIfAborted();
    throw new GitError(`git cannot exchange commits with the remote: ${stderr || "it did not answer in time."}`);
  }

  /** Resolves to the parcel's id. `from` is the private repository that has its commits. */
  async send(folder: string, parcel: Parcel, from?: PrivateRepository, signal?: AbortSignal): Promise<string> {
    const git = from ? this.#git.with({ env: { GIT_OBJECT_DIRECTORY: path.join(from.dir, "objects") } }) : this.#git;
    const blob = await git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input: parcel.data });
    const tree = await git.text(["mktree"], { input: `100644 blob ${blob}\t${FILE}\n` });
    const parents = [...new Set(parcel.commits)].flatMap((commit) => ["-p", commit]);
    const id = await git.text([...SENDER, "commit-tree", "--no-gpg-sign", "-m", "Parcel", ...parents, tree]);
    await this.#talk(git, PUSH, [`${id}:${folder}/${id}`], signal);
    return id;
  }

  /** The parcel's data. The user's repository then has its commits. */
  async receive(folder: string, id: string, signal?: AbortSignal): Promise<Buffer> {
    // No ref holds what came before, so git would fetch it all again. After a failure it is not relied on.
    const known = this.#lastReceived ? ["refs/*", this.#lastReceived].map((tip) => `--negotiation-tip=${tip}`) : [];
    await this.#talk(this.#git, [...DURABLE, ...FETCH, ...known], [`${folder}/${id}`], signal).catch(
      (error: unknown) => {
        this.#lastReceived = undefined;
        throw error;
      },
    );
    this.#lastReceived = id;
    const [data] = await this.#repo.readBlobs([`${id}:${FILE}`]);
    if (!data) throw new GitError(`${folder}/${id} on the remote is not what Pawl put there.`);
    return data;
  }

  async list(folder: string, signal?: AbortSignal): Promise<string[]> {
    const lines = await this.#talk(this.#git, ["ls-remote", "--refs"], [`${folder}/*`], signal);
    // A pattern matches the end of a name, so a branch could be named to fit it.
    return lines.split("\n").flatMap((line) => line.split("\t").filter((ref) => ref.startsWith(`${folder}/`)));
  }

  async clear(folder: string): Promise<void> {
    const deletions = (await this.list(folder)).map((ref) => `:${ref}`);
    while (deletions.length > 0) await this.#talk(this.#git, PUSH, deletions.splice(0, REFS_PER_PUSH));
  }
}
