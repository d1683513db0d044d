import type { PrivateRepository } from "@pawl/git";
import type { Baseline } from "../api";
import type { FloorConfig } from "../config/config";
import { isNamedAsTest } from "../config/test-files";
import { countTests, fullTitle, testsOf } from "../observe/observation";
import type { Observer } from "../observe/observer";
import {
  type CheckRun,
  checkFault,
  checkFinding,
  checkLabel,
  hasNoTestsYet,
  oldErrorsNote,
  whySetAside,
  withSetupAdvice,
} from "../rules/checks";
import { listed } from "../rules/listed";
import { checksAt, configuresChecks, NO_TEST_COMMAND } from "./choose-checks";
import { checkRuns } from "./open-case";

function problemOf(run: CheckRun): string[] {
  if (whySetAside(run)) return [];
  const fault = run.observation.setup_failure ? undefined : checkFault(run);
  if (!fault) return run.observation.setup_failure ? [run.observation.setup_failure] : [];
  const { message, detail } = checkFinding(run, fault);
  const ending = detail?.split("\n").slice(-30).join("\n").slice(-3000);
  return [ending ? `${message}\n${ending}` : message];
}

function notesOf(run: CheckRun): string[] {
  const { check, observation } = run;
  if (check.hidden || problemOf(run).length > 0) return [];
  const label = checkLabel(check);
  const failing = observation.tests.filter(({ status }) => status === "failed").map((test) => `"${fullTitle(test)}"`);
  const { length: diagnostics } = observation.diagnostics;
  return [
    whySetAside(run),
    hasNoTestsYet(run) && `${label} has no tests yet.`,
    failing.length > 0 && `${label} has tests that already fail, which will block nothing: ${listed(failing)}.`,
    oldErrorsNote(check, observation.errors),
    diagnostics > 0 &&
      `${label} already has ${diagnostics} diagnostic${diagnostics === 1 ? "" : "s"}; only new ones block.`,
  ].filter((note) => typeof note === "string");
}

/** Runs every check that has no `paths`. The others wait for a change that touches theirs. */
export async function takeBaseline(
  { repo, config, observer }: { repo: PrivateRepository; config: FloorConfig; observer: Observer },
  commit: string,
  signal: AbortSignal | undefined,
): Promise<Baseline> {
  const [all, files] = [await checksAt(repo, config, commit), await repo.listPaths(commit)];
  const checks = all.filter(({ paths }) => !paths);
  const observations = await observer.observe(commit, checks, { among: all, isTrusted: () => true, signal });
  const runs = checkRuns(checks, observations, files);
  const problems = [...new Set(runs.flatMap(problemOf))].map((problem) => withSetupAdvice(problem, config));
  const notes = runs.flatMap(notesOf);
  if (!all.some(({ kind }) => kind === "test")) {
    if (configuresChecks(config)) notes.push("No check is a test check, so no test will be compared.");
    else if (files.some(isNamedAsTest)) problems.push(NO_TEST_COMMAND);
    else notes.push("The project has no tests yet. Those that a change adds will be run.");
  }
  return { problems, notes, tests: countTests(testsOf(observations)) };
}
