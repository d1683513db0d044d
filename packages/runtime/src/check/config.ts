import { projectAt } from "@pawl/floor";
import type { Repository } from "@pawl/git";
import { CONFIG_FILE, type LoadedConfig, loadConfig } from "../config/load";
import type { Range } from "./range";

export interface CheckConfig extends Pick<LoadedConfig, "config" | "notice" | "baseDir"> {
  /** Set if a check comes from a config that is itself among the uncommitted files under judgement. */
  caveat?: string;
}

/** Whether git ignores the file by a rule that the change did not bring. */
async function isOutsideChange(repo: Repository, base: string): Promise<boolean> {
  const rule = await repo.ignoreRule(CONFIG_FILE);
  if (rule?.source !== ".gitignore") return rule !== undefined;
  const lines = (await repo.readFile(base, ".gitignore"))?.split("\n") ?? [];
  return lines.some((line) => line.trim() === rule.pattern);
}

export interface ConfigOptions {
  config?: string;
  head?: string;
  /** An uncommitted config can only add checks even where `head` is named, since the head's author may have written it. */
  distrustUncommittedConfig?: boolean;
}

/** The config of the base. One that the change commits is never used, and an uncommitted one can only add to the rules. */
async function configOfBase(
  repo: Repository,
  { base, baseName, tip }: Range,
  options: ConfigOptions,
): Promise<CheckConfig> {
  const loaded = await loadConfig(repo, { file: options.config, commit: base, label: baseName, heads: [tip] });
  const isApart = options.head !== undefined && !options.distrustUncommittedConfig;
  if (options.config !== undefined || isApart || loaded.text === "") return loaded;
  if ((await repo.readFile(base, CONFIG_FILE)) !== undefined || (await isOutsideChange(repo, base))) return loaded;
  const checks = await projectAt(repo, base).addedChecks(loaded.config);
  const isOlder = options.head !== undefined && (await repo.readFile(tip, CONFIG_FILE)) === undefined;
  return {
    baseDir: loaded.baseDir,
    config: { checks, ...(loaded.config.sandbox === "on" && { sandbox: "on" }) },
    notice: isOlder
      ? `Config: this change starts from a commit with no ${CONFIG_FILE}, so yours can only add checks to the detected ones. To trust all of it, rebase onto a commit that has it.`
      : `Config: ${CONFIG_FILE} is part of this change, so it can only add checks to the detected ones. To trust all of it, commit it to ${baseName} or pass --config ${CONFIG_FILE}.`,
    ...(Object.keys(checks).length > 0 && {
      caveat: `These checks came from a ${CONFIG_FILE} that is not committed, so whoever made this change could have written them: ${Object.keys(checks).join(", ")}.`,
    }),
  };
}

/** The merge base's config, confined as the base's tip says: a branch chooses where it forks. */
export async function configFor(repo: Repository, range: Range, options: ConfigOptions): Promise<CheckConfig> {
  const { base, baseTip, baseName } = range;
  const found = await configOfBase(repo, range, options);
  if (options.config !== undefined || baseTip === base || (await repo.readFile(baseTip, CONFIG_FILE)) === undefined)
    return found;
  const { config: latest } = await loadConfig(repo, { commit: baseTip, label: baseName });
  const { sandbox, writable, readable } = latest;
  return { ...found, config: { ...found.config, sandbox, writable, readable } };
}
