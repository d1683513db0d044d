import fs from "node:fs";
import path from "node:path";
import { DEFAULT_LIMITS } from "@pawl/fix-loop";
import { installedHarnesses } from "@pawl/harness/internal";
import { stringify } from "yaml";
import { defaultAgent } from "../config/agents";
import { type Commands, detectCommands } from "../config/detect";
import { CONFIG_FILE } from "../config/load";
import { badInput } from "../errors";
import { openRepository } from "../input/repository";
import type { RepoOptions } from "../runs/options";

export interface InitOptions extends RepoOptions {
  /** Where to write. Default: pawl.yaml at the top of the repository. */
  config?: string;
  /** Replaces a file that is there. */
  force?: boolean;
}

export interface InitReport {
  file: string;
  setup: string | null;
  checks: Commands["checks"];
  agent: string;
  /** The harnesses whose CLI is on PATH. */
  installed_agents: string[];
}

function configText({ setup, checks, agent }: InitReport): string {
  const block = (comment: string, value: object): string => `# ${comment}\n${stringify(value, { lineWidth: 0 })}`;
  return [
    "version: 1\n",
    ...(setup ? [block("Prepares each fresh checkout.", { setup })] : []),
    Object.keys(checks).length > 0
      ? block("`test` and `lint` are compared result by result. Any other check must exit 0.", { checks })
      : "# No test command was found. Name yours, so that the floor can protect it:\n# checks:\n#   test: npm test\n",
    block("Plans, codes and reviews. `planner`, `code` and `reviewer` can each have their own.", {
      agents: { default: { harness: agent } },
    }),
    block("A run stops at this cost, and `pawl resume` with a higher limit goes on.", {
      limits: { max_cost_usd: DEFAULT_LIMITS.max_cost_usd },
    }),
  ].join("\n");
}

/** Writes a config from what the repository shows. It runs nothing. */
export async function init(options: InitOptions = {}): Promise<InitReport> {
  const repo = await openRepository(options.repo);
  const file = path.resolve(options.config ?? path.join(repo.root, CONFIG_FILE));
  if (fs.existsSync(file) && !options.force)
    throw badInput(`${file} exists. Edit it, or replace it with \`pawl init --force\`.`);
  const head = await repo.resolve("HEAD");
  const { setup, checks } = head ? await detectCommands(repo, head) : { setup: undefined, checks: {} };
  const report = {
    file,
    setup: setup ?? null,
    checks,
    agent: defaultAgent().harness,
    installed_agents: installedHarnesses(process.env),
  };
  fs.writeFileSync(file, configText(report));
  return report;
}
