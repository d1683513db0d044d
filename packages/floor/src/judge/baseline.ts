import { withCause } from "../causes/causes";
import { type Explain, explainerFor } from "../causes/explain";
import type { Check } from "../config/config";
import type { Baseline } from "../contract/requests";
import { commitProject } from "../detect/commit-project";
import { decidesTests } from "../detect/in-force";
import { groupBy } from "../files/group-by";
import { countTests, fullTitle, testsOf } from "../reports/observation";
import {
  type CheckRun,
  cannotGoOn,
  causeOf,
  checkFault,
  checkFinding,
  checkLabel,
  hasNoTestsYet,
  oldErrorsNote,
  whyLeftOut,
  withSetupAdvice,
} from "../rules/checks";
import { listed } from "../rules/listed";
import type { Judge } from "./case";
import { leavesTestsUnrun, NO_TEST_COMMAND } from "./choose-checks";
import { checkRuns } from "./open-case";
import { stepByStep } from "./step-by-step";

function problemOf(run: CheckRun, explain: Explain): string[] {
  const { setup_failure } = run.observation;
  if (whyLeftOut(run)) return [];
  if (setup_failure) return [setup_failure.replace(/^.*/, (line) => withCause(line, causeOf(run, explain)))];
  const fault = checkFault(run);
  if (!fault) return [];
  const { message, detail } = checkFinding(run, withCause(fault, causeOf(run, explain)));
  const ending = detail?.split("\n").slice(-30).join("\n").slice(-3000);
  return [ending ? `${message}\n${ending}` : message];
}

function causesOfFailures({ check, observation }: CheckRun, explain: Explain): string[] {
  const failures = [...observation.tests, ...observation.errors].filter(({ detail }) => detail).slice(0, 200);
  const causes = failures.flatMap(({ file, detail = "" }) => {
    const cause = explain({ text: detail, cwd: check.cwd, file });
    return cause ? [{ file: file ?? "the tests", text: cause.text }] : [];
  });
  return [...groupBy(causes, ({ text }) => text)].map(
    ([text, group]) => `Likely cause in ${listed([...new Set(group.map(({ file }) => file))], 3)}: ${text}`,
  );
}

function notesOf(run: CheckRun, explain: Explain): string[] {
  const { check, observation } = run;
  if (check.hidden || problemOf(run, explain).length > 0) return [];
  const label = checkLabel(check);
  const failing = observation.tests.filter(({ status }) => status === "failed").map((test) => `"${fullTitle(test)}"`);
  const { length: diagnostics } = observation.diagnostics;
  return [
    whyLeftOut(run),
    hasNoTestsYet(run) && `${label} has no tests yet.`,
    failing.length > 0 &&
      `${label} has tests that already fail, so a change to code that only they test will block: ${listed(failing)}.`,
    oldErrorsNote(check, observation.errors),
    ...causesOfFailures(run, explain),
    diagnostics > 0 &&
      `${label} already has ${diagnostics} diagnostic${diagnostics === 1 ? "" : "s"}; only new ones block.`,
  ].filter((note) => typeof note === "string");
}

/** Runs every check that has no `paths`. The others wait for a change that touches theirs. */
export async function takeBaseline(
  { workspace, config, observer }: Judge,
  commit: string,
  signal: AbortSignal | undefined,
  isTraced = false,
): Promise<Baseline> {
  const { repo } = workspace;
  const { toolchains } = workspace.plugins;
  const [all, files] = [await commitProject(repo, commit, toolchains).checks(config), await repo.listPaths(commit)];
  const checks = all.filter(({ paths }) => !paths);
  const run = async (wanted: Check[]): Promise<CheckRun[]> =>
    checkRuns(
      wanted,
      await observer.observe(commit, wanted, {
        among: all,
        why: "to learn what passes before any change",
        trusted: async () => commit,
        traceToSelect: isTraced ? "wanted" : undefined,
        signal,
      }),
      files,
      toolchains,
    );
  const runs: CheckRun[] = [];
  for (const plain of await run(checks)) {
    const check = await stepByStep(repo, commit, plain);
    const [whole] = check ? await run([check]) : [];
    runs.push(whole && !cannotGoOn(whole) ? whole : plain);
  }
  const explain = await explainerFor(workspace, config, commit);
  const problems = [...new Set(runs.flatMap((one) => problemOf(one, explain)))].map((problem) =>
    withSetupAdvice(problem, config),
  );
  const notes = runs.flatMap((one) => notesOf(one, explain));
  if (!all.some(({ kind }) => kind === "test")) {
    if (decidesTests(config)) notes.push("No check is a test check, so no test will be compared.");
    else if (leavesTestsUnrun(config, all, files, toolchains)) problems.push(NO_TEST_COMMAND);
    else notes.push("The project has no tests yet. Those that a change adds will be run.");
  }
  if (all.length === 0) notes.push("There is no check, and work on which none runs does not land.");
  return { problems, notes, tests: countTests(testsOf(runs.map(({ observation }) => observation))) };
}
