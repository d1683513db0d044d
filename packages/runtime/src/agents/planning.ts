// What a run's planning and `pawl plan` share.
import type { Fault } from "@pawl/core";
import type { Repository } from "@pawl/git";
import { TIERS } from "@pawl/plan";
import type { PlanningRequest } from "@pawl/planner";
import { agentChain } from "../config/agents";
import { commandLines, detectCommands } from "../config/detect";
import type { Config } from "../config/schema";
import { listed } from "../errors";

/** What the planner is told of the repository's set-up. */
export async function planningSetup(
  repo: Repository,
  commit: string,
  config: Config,
): Promise<Pick<PlanningRequest, "checks" | "tiers" | "hasScout">> {
  const checks = config.checks ?? (await detectCommands(repo, commit)).checks;
  const kindOf = (name: string): string => {
    const check = checks[name];
    return (typeof check === "object" && check.kind) || (["test", "lint"].includes(name) ? name : "other");
  };
  return {
    checks: commandLines(checks).map(({ name, run }) => ({ name, run, kind: kindOf(name) })),
    tiers: TIERS.filter((tier) => agentChain(config, tier).length > 0),
    hasScout: agentChain(config, "scout").length > 0,
  };
}

export function planningFault({ faults, drafts }: { faults: string[]; drafts: string[] }): Fault {
  return drafts.length > 0
    ? {
        code: "plan_invalid",
        message: listed("The planner's plan is not valid, even after it was shown the faults", faults),
      }
    : { code: "spec_failed", message: listed("The planner gave no plan", faults) };
}
