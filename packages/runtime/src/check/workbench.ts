import type { Repository } from "@pawl/git";
import { hiddenPaths } from "../config/load";
import { chooseSandbox } from "../config/sandbox";
import type { Config } from "../config/schema";
import { openWorkbench, type Workbench, type WorkbenchOptions } from "../session/workbench";

type Listeners = Pick<WorkbenchOptions, "onNotice" | "onSetup" | "onCheck">;

/** Lends the checkouts that the checks of a repository share, and leaves them prepared for the next call. */
export async function withWarmWorkbench<T>(
  repo: Repository,
  config: Config,
  { config: file, onNotice, onSetup, onCheck }: Listeners & { config?: string },
  work: (workbench: Workbench) => Promise<T>,
): Promise<T> {
  const { isOn: sandbox, notice } = await chooseSandbox(config);
  if (notice) onNotice?.(notice);
  const hidden = hiddenPaths(repo, config, file);
  const workbench = await openWorkbench({ repo, config, sandbox, hidden, onNotice, onSetup, onCheck });
  try {
    return await work(workbench);
  } finally {
    await workbench.close({ keep: true });
  }
}
