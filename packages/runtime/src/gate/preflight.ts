import { asBadInput, badInput } from "../errors";
import { checkPushAccess } from "../github/pull-request";
import { latestSource, type Target } from "./source";

/** What is wrong with proposing work from `local` to the remote's `theirs`, if anything. */
async function faultOfBase(
  { repo, remote, branch }: Target,
  local: string,
  theirs: string,
  builtOn?: string,
): Promise<string | undefined> {
  const name = `${remote?.name}/${branch}`;
  const unpushed = `${branch} has commits that ${name} lacks, and the pull request would carry them. Push them, or move them to a branch.`;
  // Work that exists is caught up with the remote by its last gate, so only what lies beneath it matters.
  if (builtOn)
    return !(await repo.isAncestor(builtOn, theirs)) && (await repo.isAncestor(builtOn, local)) ? unpushed : undefined;
  if (local === theirs) return undefined;
  return (await repo.isAncestor(local, theirs))
    ? `${branch} is behind ${name}, so the work would be built on stale code. Run \`git pull\`.`
    : unpushed;
}

async function startingCommit(target: Target, local: string, builtOn?: string): Promise<string> {
  const { remote, isRemoteOnly } = target;
  if (!remote) return local;
  if (!(await remote.url()))
    throw badInput(`There is no remote ${remote.name} to push to. Add it, or name another under \`land.remote\`.`);
  if (isRemoteOnly) await checkPushAccess(remote);
  const source = await latestSource(target);
  if ("obstacle" in source) throw badInput(source.obstacle);
  const fault = isRemoteOnly && (await faultOfBase(target, local, source.commit, builtOn));
  if (fault) throw badInput(fault);
  const complaint = await remote.push({ commit: source.commit, ref: "refs/heads/pawl-access-check", dryRun: true });
  if (complaint) throw badInput(`git cannot push to ${remote.name}. Check your access to it.\n${complaint}`);
  return source.commit;
}

/**
 * Refuses, before an agent is paid, work that could not be pushed or proposed. Resolves to the commit to start from.
 * `builtOn` is the source commit of a run that has already begun to build.
 */
export function checkLanding(target: Target, local: string, builtOn?: string): Promise<string> {
  return asBadInput(startingCommit(target, local, builtOn));
}
