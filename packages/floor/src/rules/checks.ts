import { withCause } from "../causes/causes";
import type { Explain } from "../causes/explain";
import type { Cause } from "../causes/failure";
import type { Check, FloorConfig } from "../config/config";
import { filesUnder } from "../config/paths";
import type { SuiteError } from "../contract/results";
import type { DraftFinding } from "../contract/rule";
import type { Toolchains } from "../registry/toolchains";
import { statesCause } from "../reports/cause";
import { hasPass, type Observation } from "../reports/observation";
import { withoutSecrets } from "../secrets/search";
import { listed } from "./listed";

/** A check, what it said of a tree, and that tree's files. */
export interface CheckRun {
  check: Check;
  observation: Observation;
  files: readonly string[];
  toolchains: Toolchains;
  /** What it said before the change, which tells a broken change from a check that was never set up. */
  before?: Observation;
}

const REPORT_ADVICE =
  "Have it write a report at $PAWL_REPORT and set `format: junit` or `format: tap` on the check, or set `kind: exit` to judge it by its exit status alone.";

export function checkLabel({ name, run, hidden }: Check): string {
  return hidden ? `The hidden check "${name}"` : `The check "${name}" (\`${run}\`)`;
}

function ending({ exit_code }: Observation): string {
  return exit_code === null ? "did not run to its end" : `exited with ${exit_code}`;
}

/** Whether a test check has nothing to run. Many runners call that a failure, and some do not even start. */
export function hasNoTestsYet({ check, observation, files, toolchains }: CheckRun): boolean {
  const { tests, errors, tools, exit_code } = observation;
  if (check.kind !== "test" || check.hidden || tests.length > 0 || errors.length > 0) return false;
  const extensions = toolchains.runners
    .filter(({ name }) => tools.includes(name))
    .flatMap((tool) => tool.extensions ?? []);
  const own = filesUnder(check.cwd, files).filter(
    (file) => extensions.length === 0 || extensions.some((end) => file.endsWith(`.${end}`)),
  );
  if (tools.length > 0 && exit_code === 0) return !own.some(toolchains.isNamedAsTest);
  return !own.some(toolchains.mayHoldTests);
}

function nonePasses({ observation: { tests }, before }: CheckRun): string {
  const count = tests.length === 1 ? "one test, which does not pass" : `${tests.length} tests and none passes`;
  return before && hasPass(before)
    ? `has ${count}. Mend what its output shows.`
    : `has ${count}. If they need a service or a file, see \`setup\`, \`env\` and \`copy\` in pawl.yaml.`;
}

function testFault(run: CheckRun): string | undefined {
  const { tests, errors, tools, exit_code } = run.observation;
  if (hasNoTestsYet(run)) return undefined;
  if (tools.length === 0 && exit_code === 0)
    return `started no test runner that Pawl knows, so it gave no results. ${REPORT_ADVICE}`;
  if (tools.length === 0)
    return `${ending(run.observation)} and gave no results. Mend what its output shows. If its runner is not one that Pawl knows: ${REPORT_ADVICE}`;
  if (exit_code === null) return "was killed before it ended.";
  if (tests.length === 0)
    return errors.length > 0
      ? "ran no test, because the tests do not load. Mend what its output shows."
      : "ran no test, though there are test files. Make the command find them.";
  if (!hasPass(run.observation)) return nonePasses(run);
  if (run.observation.steps?.some((step) => step.exit_code !== 0) && run.observation.diagnostics.length > 0)
    return undefined;
  if (exit_code !== 0 && errors.length === 0 && !tests.some(({ status }) => status === "failed"))
    return `${ending(run.observation)}, though no test failed. Something else in the command did: see its output.`;
  return undefined;
}

/** Why the check's results cannot be taken as they stand, whatever another tree said. It follows the check's label. */
export function checkFault(run: CheckRun, expectedExit = 0): string | undefined {
  const { check, observation } = run;
  const { exit_code, changed_files, faults } = observation;
  if (observation.timed_out)
    return `timed out after ${check.timeout_secs} s. Mend what hangs, or raise \`timeout_secs\`.`;
  if (changed_files.length > 0)
    return `changed tracked files: ${listed(changed_files)}. Commit what it writes, or use a command that only reads.`;
  if (observation.foreign.length > 0)
    return `loads ${listed(observation.foreign)} from your own checkout, not from the tree under judgement: a link or an editable install points there. Have \`setup\` install the dependencies in the checkout that it runs in.`;
  if (check.kind === "exit" && exit_code === expectedExit) return undefined;
  if (exit_code === 126 || exit_code === 127)
    return `could not run (exit ${exit_code}). Install what it needs with \`setup\` in pawl.yaml, or mend the command.`;
  if (check.kind === "exit") return `${ending(observation)}, and must exit with ${expectedExit}.`;
  if (faults.length > 0)
    return `${ending(observation)}, and its results are not whole. ${faults.slice(0, 3).join(" ")}`;
  const unread = observation.steps?.find((step) => step.exit_code !== 0 && !step.reported);
  if (unread)
    return `has a step that exited with ${unread.exit_code} and gave no results: \`${unread.run}\`. Mend what its output shows.`;
  if (check.kind === "test") return testFault(run);
  return exit_code !== 0 && observation.diagnostics.length === 0
    ? `${ending(observation)} and gave no diagnostic that Pawl could read. Mend what its output shows. To have old diagnostics excused, write SARIF at $PAWL_REPORT and set \`format: sarif\`.`
    : undefined;
}

/** Whether a check that ran step by step needs what only its package manager provides, or took too long that way. */
export function cannotGoOn({ observation }: CheckRun): boolean {
  return observation.timed_out || (observation.steps ?? []).some(({ exit_code }) => exit_code === 127);
}

/** The likely cause of a check's fault. */
export function causeOf({ check, observation }: CheckRun, explain: Explain): Cause | undefined {
  const { setup_failure, errors, tests, output } = observation;
  const failures = [...errors, ...tests].filter(({ detail }) => detail).slice(0, 10);
  const text = setup_failure ?? [...failures.map(({ detail }) => detail), output].join("\n");
  return text ? explain({ text, cwd: check.cwd, file: failures[0]?.file }) : undefined;
}

/** A detected linter or build that already does not work, as when it is not installed, does not hold up every change. */
export function whyLeftOut(base: CheckRun | undefined): string | undefined {
  // A task such as `make test` is judged by its exit status, and may be all that tests the project.
  const fault =
    base?.check.detected && !/^tests?\b/.test(base.check.name) && !base.observation.setup_failure && checkFault(base);
  if (!fault) return undefined;
  const missing = /([\w.-]+): (command )?not found$/m.exec(base.observation.output)?.[1];
  const said = missing ? `found no \`${missing}\`. Have \`setup\` install it.` : fault;
  return `${checkLabel(base.check)} was detected, but is left out: before any change it ${said}`;
}

/** A failure of `setup` at the base. Leaving the key out does not turn it off, which few would guess. */
export function withSetupAdvice(failure: string, { setup }: FloorConfig): string {
  return setup === undefined && failure.startsWith("The setup command")
    ? failure.replace(/$/m, " Pawl detected this one; `setup: false` runs none.")
    : failure;
}

/** A blocking finding about a check as a whole. */
export function checkFinding({ check, observation }: CheckRun, fault: string): DraftFinding {
  const error = observation.errors[0]?.detail.split("\n") ?? [];
  const said = new Set(error.filter((line) => /\w/.test(line)));
  const detail = [...error, ...observation.output.split("\n").filter((line) => !said.has(line))].join("\n").trim();
  return {
    rule: "checks",
    severity: "block",
    message: `${checkLabel(check)} ${fault}`,
    subject: check.name,
    ...(detail && { detail }),
  };
}

/** The head's failures outside any test that the base did not have. */
export function newErrors(head: Observation, base: Observation, movedFiles: ReadonlyMap<string, string>): SuiteError[] {
  const old = base.errors.map(({ file }) => movedFiles.get(file ?? "") ?? file);
  return head.errors.filter(({ file }) => {
    const at = old.indexOf(file);
    if (at >= 0) old.splice(at, 1);
    return at < 0;
  });
}

/** Failures outside any test block nothing once the base has them, but they can hide most of a suite. */
export function oldErrorsNote(check: Check, errors: readonly SuiteError[]): string | undefined {
  if (errors.length === 0 || check.hidden) return undefined;
  const places = listed([...new Set(errors.map(({ file }) => file ?? "the run itself"))]);
  const cause = errors.flatMap(({ detail }) => detail.split("\n")).find(statesCause);
  const quoted = cause ? ` It says: ${withoutSecrets(cause).replace(/^E\s/, "").trim().slice(0, 200)}` : "";
  return `${checkLabel(check)} already fails outside any test in ${places}. Tests there that do not run protect nothing, so a change to code that only they test will block.${quoted}`;
}

/** A step whose failure is new, where no result is, as when a second runner misses its coverage threshold. */
function newlyFailingStep(head: Observation, base: Observation): string | undefined {
  const faults = ({ tests, errors, diagnostics }: Observation): number =>
    tests.filter(({ status }) => status === "failed").length + errors.length + diagnostics.length;
  const passed = new Set(base.steps?.filter(({ exit_code }) => exit_code === 0).map(({ run }) => run));
  const step = head.steps?.find(({ run, exit_code }) => exit_code !== 0 && passed.has(run));
  return faults(head) > faults(base) ? undefined : step?.run;
}

/** `base` is missing for a plain check that passed, and for a check that the base's project did not have. */
export function checkRunFindings(
  head: CheckRun,
  base: CheckRun | undefined,
  {
    movedFiles,
    explain,
    flaky,
  }: { movedFiles: ReadonlyMap<string, string>; explain: Explain; flaky: ReadonlySet<string> },
): DraftFinding[] {
  const { observation } = head;
  const fault = checkFault({ ...head, before: base?.observation });
  if (whyLeftOut(base)) return [];
  const failedBefore = fault && base && !base.observation.setup_failure && checkFault(base) === fault;
  if (fault) {
    const cause = causeOf(head, explain);
    const said = failedBefore ? `${fault} It did so before this change too.` : fault;
    // What worked without the change has the change as its cause.
    return [checkFinding(head, withCause(said, failedBefore || !base || cause?.isOfCheckout ? cause : undefined))];
  }
  const before = base?.observation ?? { ...observation, errors: [] };
  const drafts = newErrors(observation, before, movedFiles).map(({ file, detail }): DraftFinding => {
    const draft: DraftFinding = {
      rule: "checks",
      severity: "block",
      message: "",
      ...(file && { file }),
      subject: head.check.name,
      detail,
    };
    if (file && flaky.has(file)) {
      const message = `${file} is flaky: it failed outside any test, then passed on the same files. Mend it.`;
      return { ...draft, message, flaky: true };
    }
    const cause = explain({ text: detail, cwd: head.check.cwd, file });
    const message = `${file ?? "The test run"} fails outside any test: it does not load, or a hook fails. Mend what the output shows.`;
    return { ...draft, message: withCause(message, cause?.isOfCheckout ? cause : undefined) };
  });
  const broken = newlyFailingStep(observation, before);
  if (broken)
    drafts.push(checkFinding(head, `has a step that passed before this change and now fails: \`${broken}\`.`));
  if (hasNoTestsYet(head) && before.exit_code === 0 && observation.exit_code !== 0 && before.tests.length === 0)
    drafts.push(checkFinding(head, `${ending(observation)}, and exited with 0 before this change.`));
  if (base && head.check.kind !== "exit" && (before.timed_out || before.setup_failure)) {
    const why = before.timed_out ? "it timed out there" : "`setup` failed there";
    const finding = checkFinding(base, `could not be run on the base (${why}), so there is nothing to compare with.`);
    drafts.push({ ...finding, detail: before.setup_failure ?? finding.detail });
  }
  return drafts;
}
