// A command that only starts a runner need not start when the runner would leave out every file that it finds.

import path from "node:path";
import type { Check } from "../config/config";
import { textOf, walk } from "../files/file-walk";
import type { Toolchains } from "../registry/toolchains";
import { emptyObservation, type Observation } from "../reports/observation";
import type { Checkout } from "../workspace/checkout";
import { onlyStepOf } from "./chain";

interface PartialRun {
  checkout: Pick<Checkout, "dir" | "seenDir">;
  leaveOut?: readonly string[];
  focus?: readonly string[];
  toolchains: Toolchains;
}

/** What the check would report, if that is known with no run. It goes by the files on disk, where a build may add tests. */
export async function resultOfNoRun(
  check: Check,
  { checkout, leaveOut, focus, toolchains }: PartialRun,
): Promise<Observation | undefined> {
  if (!leaveOut || check.kind !== "test" || check.format || check.report) return undefined;
  const cwd = path.join(checkout.dir, check.cwd);
  const step = await onlyStepOf(check.run, toolchains, async (file) => textOf(path.join(cwd, file)));
  for (const { name, leavesOut } of toolchains.runners) {
    const mayRun = step && leavesOut?.filesOfCommand?.(step, path.resolve(checkout.seenDir, check.cwd));
    if (!mayRun) continue;
    const unmet = new Set(leaveOut);
    const isSearched = (file: string): boolean => file !== ".git" && !leavesOut?.neverSearched?.test(file);
    for (const { file, stats } of walk(cwd, "", isSearched)) {
      // A link may lead to a folder of tests.
      if (stats.isSymbolicLink() && isSearched(file)) return undefined;
      if (stats.isFile() && mayRun(file) && !unmet.delete(path.posix.join(check.cwd, file))) return undefined;
    }
    if (unmet.size > 0) return undefined;
    return {
      ...emptyObservation(check.name),
      exit_code: 0,
      duration_ms: 0,
      tools: [name],
      left_out: [...leaveOut],
      trace: focus && { focus: [...focus], units: [], missing: [], command: { needs: [], gaps: [] } },
    };
  }
  return undefined;
}
