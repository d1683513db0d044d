import { asBadInput, badInput } from "../errors";
import { checkPushAccess } from "../github/pull-request";
import { latestSource, type Target } from "./source";

async function startingCommit(target: Target, local: string): Promise<string> {
  const { repo, remote, branch, isRemoteOnly } = target;
  if (!remote) return local;
  if (!(await remote.url()))
    throw badInput(`There is no remote ${remote.name} to push to. Add it, or name another under \`land.remote\`.`);
  if (isRemoteOnly) await checkPushAccess(remote);
  const source = await latestSource(target);
  if ("obstacle" in source) throw badInput(source.obstacle);
  if (isRemoteOnly && source.commit !== local) {
    const theirs = `${remote.name}/${branch}`;
    throw badInput(
      (await repo.isAncestor(local, source.commit))
        ? `${branch} is behind ${theirs}, so the work would be built on stale code. Run \`git pull\`.`
        : `${branch} has commits that ${theirs} lacks, and the pull request would carry them. Push them, or move them to a branch.`,
    );
  }
  const complaint = await remote.push({ commit: source.commit, ref: "refs/heads/pawl-access-check", dryRun: true });
  if (complaint) throw badInput(`git cannot push to ${remote.name}. Check your access to it.\n${complaint}`);
  return source.commit;
}

/** Refuses, before an agent is paid, work that could not be pushed or proposed. Resolves to the commit to start from. */
export function checkLanding(target: Target, local: string): Promise<string> {
  return asBadInput(startingCommit(target, local));
}
