// What the shell and its small programs read is not traced, and may be what every test then works on.

import path from "node:path";
import { isProse } from "../code/file-kinds";
import type { Check } from "../config/config";
import { chainOf, hasOwnSteps } from "../observe/chain";
import type { TreeChange } from "./tree-change";

const JOINS_PROGRAMS = /[|;<`]|\$\(/;

/** A clause that names a changed data file, if the check's command is more than one plain step. */
export async function dataForShellStep(
  { run, cwd }: Check,
  { changed, toolchains }: TreeChange,
  read: (file: string) => Promise<string | undefined>,
): Promise<string | undefined> {
  const data = changed.find((file) => !toolchains.isCode(file) && !isProse(file));
  if (data === undefined) return undefined;
  const { steps } = await chainOf(run, toolchains, (file) => read(path.posix.join(cwd, file)));
  const isPlain =
    steps.length === 1 &&
    !JOINS_PROGRAMS.test(`${run} ${steps}`) &&
    !steps.some((step) => hasOwnSteps(step, toolchains));
  return isPlain ? undefined : `a step of the command may read ${data} for all tests`;
}
