// What a test does without the change's source. Only its own failure counts, not that of a step before it.

import path from "node:path";
import type { Check } from "../config/config";
import type { TestResult } from "../contract/results";
import type { Toolchains } from "../registry/toolchains";
import type { Observation } from "../reports/observation";
import type { CheckRun } from "../rules/checks";
import { pairTests } from "../rules/pair-tests";
import type { Proof } from "../rules/proof";
import type { Case } from "./case";

export type Result = Proof["without_change"];

const MISSING_FILE = /no such file or directory,?(?: \w+)?:? ['"]?([^\s'"]+)/i;

function resultOfMissing(test: TestResult, own: Observation, without: Observation, toolchains: Toolchains): Result {
  const isTypeError = (text: string): boolean => toolchains.matches("typeError", text);
  const { timed_out, exit_code, errors, output, tools, faults } = without;
  if (timed_out || !exit_code || exit_code === 126 || exit_code === 127) return "unknown";
  const places = [undefined, test.file, path.posix.dirname(test.file ?? "")];
  const isCompiled = tools.some((tool) => toolchains.tool(tool)?.compilesTogether);
  const ownErrors = errors.filter(({ file }) => isCompiled || !test.file || places.includes(file));
  if (ownErrors.length > 0) return ownErrors.some(({ detail }) => isTypeError(detail)) ? "unknown" : "did_not_load";
  const wroteReport = faults.length === 0 && tools.some((tool) => tool === "junit" || tool === "tap");
  const saysSo = own.tools.some((tool) => toolchains.tool(tool)?.loadFailure?.test(output)) && !isTypeError(output);
  return wroteReport || saysSo ? "did_not_load" : "unknown";
}

/** Whether a failure is for want of a file, and not of one that the change adds. */
function lacksOldFile(detail: string, { changes, toolchains }: Case): boolean {
  const [, missing] = toolchains.find("missingImport", detail, MISSING_FILE) ?? [];
  const added = changes.flatMap(({ before, path: file }) =>
    before || toolchains.isTestSide(file) ? [] : path.posix.parse(file).name,
  );
  return missing !== undefined && !added.some((name) => missing.split(/[/.]/).includes(name));
}

async function runOnce(
  judged: Case,
  commit: string,
  { check, observation: own }: CheckRun,
  tests: TestResult[],
): Promise<Map<TestResult, Result>> {
  const earlier = judged.checks.slice(
    0,
    Math.max(
      0,
      judged.checks.findIndex(({ name }) => name === check.name),
    ),
  );
  const builds = earlier.filter(({ kind, paths }: Check) => kind === "exit" && !paths);
  const observations = await judged.observe(commit, [...builds, check], { isPartEnough: true });
  const without = observations.pop() as Observation;
  const { pairs } = pairTests(own.tests, without.tests);
  const stepFailed = [...observations, ...(without.steps ?? []).slice(0, -1)].some(({ exit_code }) => exit_code !== 0);
  // If a build has failed, tests may fail for want of its output. The project's other tests then show that.
  const files = new Set(tests.map(({ file }) => file));
  const others = [...judged.tests.pairing.pairs].flatMap(([before, now]) =>
    before.status === "passed" && now.status === "passed" && !files.has(now.file) ? now : [],
  );
  const ofThisCheck = new Set(own.tests);
  const isSpoiled = stepFailed && others.some((test) => ofThisCheck.has(test) && pairs.get(test)?.status !== "passed");
  return new Map(
    tests.map((test): [TestResult, Result] => {
      const result = pairs.get(test)?.status ?? resultOfMissing(test, own, without, judged.toolchains);
      const said = pairs.get(test)?.detail ?? without.errors.find(({ file }) => file === test.file)?.detail ?? "";
      const lacksOutput = stepFailed && lacksOldFile(said, judged);
      return [test, (isSpoiled || lacksOutput) && result !== "passed" ? "unknown" : result];
    }),
  );
}

/** `commit` with the type checker turned off in the test files that the change wrote. */
async function withoutTypeChecks({ repo, changes, tests, toolchains }: Case, commit: string): Promise<string> {
  const testFiles = new Set(tests.head.map(({ file }) => file));
  const checkers = toolchains.parts("code").flatMap(({ typeChecks }) => typeChecks ?? []);
  const edits = new Map<string, string>();
  for (const { path: file } of changes) {
    const checker = checkers.find(({ files }) => files.test(file));
    const text =
      checker && (testFiles.has(file) || toolchains.isTestSide(file)) ? await repo.readFile(commit, file) : undefined;
    if (checker && text !== undefined) edits.set(file, checker.turnOff(text));
  }
  return edits.size > 0 ? repo.commitWithFiles(commit, edits) : commit;
}

/** The results of `tests` on `commit`. Where a type check or a linter stops them, they get a run that goes past it. */
export async function resultsOn(
  judged: Case,
  commit: string,
  run: CheckRun,
  tests: TestResult[],
): Promise<Map<TestResult, Result>> {
  const results = await runOnce(judged, commit, run, tests);
  const stopped = (): TestResult[] => tests.filter((test) => results.get(test) === "unknown");
  if (stopped().length === 0) return results;
  const unchecked = await withoutTypeChecks(judged, commit);
  // A run that goes on after a failed step is of the whole suite, so it is the last resort.
  const mayRunPart = judged.request.affected && unchecked !== commit;
  for (const check of [...(mayRunPart ? [run.check] : []), { ...run.check, steps: true }]) {
    const again = await runOnce(judged, unchecked, { ...run, check }, tests);
    for (const test of stopped()) results.set(test, again.get(test) ?? "unknown");
    if (stopped().length === 0) break;
  }
  return results;
}
