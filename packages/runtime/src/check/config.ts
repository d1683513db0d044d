import fs from "node:fs";
import path from "node:path";
import type { Repository } from "@pawl/git";
import { CONFIG_FILE, type LoadedConfig, loadConfig } from "../config/load";
import type { Range } from "./range";

export interface CheckConfig extends Pick<LoadedConfig, "config" | "notice"> {
  /** Set if the config is itself among the uncommitted files under judgement. */
  caveat?: string;
}

/** The config of the base. One that the change itself commits is never used, though it be checked out. */
export async function configFor(
  repo: Repository,
  { base, baseName, tip }: Range,
  options: { config?: string; head?: string },
): Promise<CheckConfig> {
  const load = (): Promise<LoadedConfig> => loadConfig(repo, { file: options.config, commit: base, label: baseName });
  const ownCopy = path.join(repo.root, CONFIG_FILE);
  if (options.config !== undefined || !fs.statSync(ownCopy, { throwIfNoEntry: false })?.isFile()) return load();
  const [atBase, atTip] = await repo.readBlobs([base, tip].map((commit) => `${commit}:${CONFIG_FILE}`));
  if (atBase) return load();
  const isWorkingTree = options.head === undefined;
  const lines = (bytes: Buffer): string => bytes.toString().replaceAll("\r\n", "\n");
  if (atTip && (isWorkingTree || lines(atTip) === lines(fs.readFileSync(ownCopy)))) {
    return {
      config: {},
      notice: `Config: none, so everything is detected. The ${CONFIG_FILE} that this change adds does not judge it; to trust it, pass --config ${CONFIG_FILE}.`,
    };
  }
  const caveat = `The rules came from a ${CONFIG_FILE} that is not committed, so whoever made this change could have written them. Commit it before the change, or trust it with --config ${CONFIG_FILE}.`;
  return { ...(await load()), ...(isWorkingTree && { caveat }) };
}
