import type { Repository } from "@pawl/git";
import { type CheckOptions, type CheckReport, check } from "../check/check";
import { badInput } from "../errors";
import { openRepository } from "../input/repository";

export interface PushOptions extends Pick<CheckOptions, "repo" | "config" | "onNotice" | "signal"> {
  /** The lines that git writes to a pre-push hook. */
  input: string;
  /** The remote's name. Default: `origin`. */
  remote?: string;
}

export interface PushReport {
  passed: boolean;
  branches: { branch: string; verdict: CheckReport }[];
}

interface Update {
  localRef: string;
  commit: string;
  branch: string;
  remoteCommit: string;
}

/** The branches that get new commits. Deleting one, or pushing a tag, changes no code. */
function updatesOf(input: string): Update[] {
  return input
    .split("\n")
    .filter((line) => line.trim() !== "")
    .flatMap((line) => {
      const match = /^(.+) ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/.exec(line.trim());
      if (!match)
        throw badInput("This is not what git writes to a pre-push hook. `pawl check` is the command for people.");
      const [, localRef = "", commit = "", remoteRef = "", remoteCommit = ""] = match;
      const isBranch = remoteRef.startsWith("refs/heads/") && !/^0+$/.test(commit);
      return isBranch ? { localRef, commit, branch: remoteRef.slice("refs/heads/".length), remoteCommit } : [];
    });
}

/** What the remote has of this branch, unless the push brings in more of the default branch, which is others' work. */
async function baseOf(repo: Repository, remote: string, update: Update): Promise<string | undefined> {
  const name = (await repo.defaultBranch())?.replace(/^origin\//, "");
  const forkFrom = async (ref: string | undefined): Promise<string | undefined> => {
    const commit = ref && (await repo.resolve(ref));
    return commit && repo.mergeBase(commit, update.commit);
  };
  const pushed = await forkFrom(update.remoteCommit);
  const local = name === update.branch ? undefined : name;
  const fork = (await forkFrom(name && `refs/remotes/${remote}/${name}`)) ?? (await forkFrom(local));
  return pushed && (!fork || (await repo.isAncestor(fork, pushed))) ? pushed : fork;
}

/** Judges each branch of a push. */
export async function pushHook({ input, remote = "origin", ...options }: PushOptions): Promise<PushReport> {
  const repo = await openRepository(options.repo);
  const branches: PushReport["branches"] = [];
  for (const update of updatesOf(input)) {
    const { branch, commit, localRef } = update;
    const base = await baseOf(repo, remote, update);
    if (base === undefined)
      options.onNotice?.(`Not checked: ${branch} shares no commit with ${remote} to compare with.`);
    if (base === undefined || base === commit) continue;
    // By name where that is the same commit, so that the branch's allowances apply.
    const head = (await repo.resolve(localRef)) === commit ? localRef : commit;
    branches.push({ branch, verdict: await check({ ...options, base, head }) });
  }
  return { passed: branches.every(({ verdict }) => verdict.passed), branches };
}
