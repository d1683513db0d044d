import type { Check } from "../config/config";
import { fullTitle, type TestResult, testsOf } from "../observe/observation";
import { patternMatcher } from "../rules/allowances";
import { pairTests } from "../rules/pair-tests";
import { newFailures, regressionRule } from "../rules/regression";
import { unrunFindings, unrunTests } from "../rules/unrun";
import type { Case, Outcome } from "./case";
import { ranToItsEnd } from "./open-case";

/** Runs the checks of the failed tests once more. The second run names flaky tests; it excuses none. */
async function findFlaky({ request, comparisons, observe }: Case, failed: TestResult[]): Promise<Set<TestResult>> {
  if (failed.length === 0 || request.nameFlaky === false) return new Set();
  const suspects = new Set(failed);
  const runs = comparisons
    .map(({ head }) => head)
    .filter(({ observation }) => observation.tests.some((test) => suspects.has(test)));
  const again = await observe(
    request.head,
    runs.map(({ check }): Check => check),
    { again: true },
  );
  const { pairs } = pairTests(testsOf(runs.map(({ observation }) => observation)), testsOf(again));
  return new Set(failed.filter((test) => pairs.get(test)?.status === "passed"));
}

export async function regressionStep(judged: Case): Promise<Outcome> {
  const { pairing } = judged.tests;
  const entries = (judged.config.quarantine ?? []).map(patternMatcher);
  const isQuarantined = (test: TestResult): boolean =>
    entries.some((matches) => matches({ file: test.file, test: fullTitle(test) }));
  const flaky = await findFlaky(
    judged,
    newFailures(pairing).filter((test) => !isQuarantined(test)),
  );
  const lost = pairing.gone.filter(({ status }) => status === "passed");
  const unrun = new Set(
    judged.comparisons.flatMap(({ head, base }) => (base ? unrunTests(lost, head, base, judged.movedFiles) : [])),
  );
  const gone = lost.filter((test) => !unrun.has(test));
  return {
    findings: [
      ...regressionRule({ pairing: { ...pairing, gone }, isQuarantined, flaky }),
      ...unrunFindings([...unrun]),
    ],
  };
}

/** A hidden check's tests are compared like any others, but a finding says only how many went wrong. */
export async function hiddenStep({ comparisons }: Case): Promise<Outcome> {
  const hidden = comparisons.filter(({ head }) => head.check.hidden && ranToItsEnd(head.observation));
  const findings = hidden.flatMap(({ head, base }): Outcome["findings"] => {
    const pairing = pairTests(base?.observation.tests ?? [], head.observation.tests);
    const drafts = regressionRule({ pairing, isQuarantined: () => false, flaky: new Set() });
    const count = drafts.filter(({ severity }) => severity === "block").length;
    const message = `The hidden check "${head.check.name}" has ${count} test${count === 1 ? "" : "s"} that this change broke.`;
    return count > 0 ? [{ rule: "regression", severity: "block", message, subject: head.check.name }] : [];
  });
  return { findings };
}
