// Which files a linter may pass over. Its hook does so only where no rule in force looks beyond the one file.

import { isProse, isSettings } from "../code/file-kinds";
import type { Observation } from "../reports/observation";
import type { TreeChange } from "./tree-change";

/** The files that had no diagnostic in `base`, and of which neither the text nor the linter's settings differ. */
export function chooseLinted(base: Observation, { toolchains, files, changed, links, imports }: TreeChange): string[] {
  // After a failure, a later step of the command may not have run.
  if (base.exit_code !== 0 || base.unseen.length > 0 || links.length > 0) return [];
  const isLinters = (file: string): boolean =>
    toolchains.isNamed("lintSettings", file) || toolchains.isNamed("linterConfig", file);
  const settings = imports.withImports([...files].filter((file) => toolchains.isCode(file) && isLinters(file)));
  // A file that is no code may be a list of rules, or the script that starts the linter.
  const bearsOnAll = (file: string): boolean =>
    settings.has(file) ||
    isLinters(file) ||
    isSettings(file, toolchains) ||
    !(toolchains.isCode(file) || isProse(file));
  if (changed.some(bearsOnAll)) return [];
  const kept = new Set([...changed, ...base.diagnostics.map(({ file }) => file)]);
  return [...files].filter((file) => toolchains.isCode(file) && !kept.has(file));
}
