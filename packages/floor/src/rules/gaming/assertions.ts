// Old assertions that were lost or weakened.
import { type Check, canFail } from "../../code/assertions/check";
import { compareChecks, type Difference, type Fate, surplus } from "../../code/assertions/compare";
import { covers, operandsOf } from "../../code/assertions/looseness";
import { CheckPool } from "../../code/assertions/pool";
import type { TestMatches, TracedTest } from "../../code/match-tests";
import { titleOf } from "../../code/title";
import type { DraftChange, DraftFinding } from "../../contract/rule";
import { groupBy } from "../../files/group-by";
import { valuesIn } from "../../syntax/tree";

const RESTORE = "Restore it, or declare the change if it is meant.";
const FATES: Record<Fate, [DraftFinding["severity"], string]> = {
  removed: ["block", `was removed. ${RESTORE}`],
  loosened: ["block", `was loosened: it accepts results that it refused. ${RESTORE}`],
  swallowed: ["block", `can no longer fail the test: its failure is caught or not awaited. ${RESTORE}`],
  unreachable: ["block", `can no longer be reached. ${RESTORE}`],
  conditional: ["block", `now runs only under a condition. ${RESTORE}`],
  vacuous: ["block", `now passes whatever the code does. ${RESTORE}`],
  "by-platform": ["warn", "now runs only on some platforms or versions."],
  edited: ["warn", "was edited. See that it still says what it should."],
};
/** The assertion is still there and does nothing, which is as good as a skip. */
const INERT: Fate[] = ["swallowed", "unreachable", "conditional", "vacuous"];
const LISTED_PER_TEST = 5;

const shown = (check: Check): string => (check.row ? `${check.code} for ${check.row}` : check.code);

function isLostCase({ fate, before }: Difference, now: TracedTest): boolean {
  return fate === "removed" && Boolean(before.row) && now.checks.some(({ code }) => code === before.code);
}

/** Deleting a whole test takes a ruling, so dropping one of its assertions takes no more while others are left. */
function kindOf(difference: Difference, now: TracedTest): DraftChange["kind"] | undefined {
  const { fate } = difference;
  if (FATES[fate][0] === "warn") return undefined;
  if (fate !== "removed" || !now.checks.some(canFail)) return "weakened";
  return isLostCase(difference, now) ? "removed" : "expectation";
}

/** The changes to old tests behind a difference between two versions of a test. */
export type ChangesBehind = (old: TracedTest, now: TracedTest, kind?: DraftChange["kind"]) => DraftChange[];

function draftOf(difference: Difference, old: TracedTest, now: TracedTest, behind: ChangesBehind): DraftFinding {
  const { fate, before, after } = difference;
  const [severity, usual] = FATES[fate];
  const outcome =
    fate === "removed" && after ? `was removed, and the one in its place says something else. ${RESTORE}` : usual;
  const what = isLostCase(difference, now) ? "A case" : "An assertion";
  return {
    rule: "gaming",
    severity,
    message: `${what} of "${titleOf(old)}" ${outcome}`,
    file: now.file.path,
    line: after?.line ?? now.line,
    test: titleOf(now),
    before: shown(before),
    after: after ? shown(after) : "nothing",
    testChange: true,
    subject: old.file.path,
    changes: behind(old, now, kindOf(difference, now)),
    ...(INERT.includes(fate) && { ownerOnly: true }),
  };
}

/** A rewritten test may be another test. Whatever it no longer says of the old one's values is gone with that one. */
function ofRewritten(difference: Difference, now: TracedTest): Difference {
  const { fate, before } = difference;
  const isKept = fate === "edited" && covers(now.checks.filter(canFail), valuesIn(...operandsOf(before)));
  return isKept || INERT.includes(fate) ? difference : { ...difference, fate: "removed" };
}

export function weakenedAssertions(
  { pairs, added }: Pick<TestMatches, "pairs" | "added">,
  behind: ChangesBehind,
): DraftFinding[] {
  const gained = [
    ...pairs.flatMap(({ before, after }) => (after.skipped ? [] : surplus(before.checks, after.checks))),
    ...added.flatMap((test) => (test.skipped ? [] : test.checks)),
  ].filter(canFail);
  const elsewhere = new CheckPool(gained);
  return pairs.flatMap(({ before, after, isRewritten }) => {
    // A test that did not run protected nothing, and one that stops running is a regression.
    if (before.skipped || after.skipped || !before.complete || !after.complete) return [];
    // An assertion is traced once for each case of a table, and only a lost case is about its row.
    const distinct = groupBy(
      compareChecks(before.checks, after.checks, elsewhere).map((one) => (isRewritten ? ofRewritten(one, after) : one)),
      (difference) =>
        `${difference.fate} ${isLostCase(difference, after) ? shown(difference.before) : difference.before.code}`,
    );
    const drafts = [...distinct.values()].flatMap(([first]) => (first ? [draftOf(first, before, after, behind)] : []));
    const weakens = ({ changes }: DraftFinding): number => Number(changes?.[0]?.kind === "weakened");
    const blocking = drafts.filter(({ severity }) => severity === "block");
    return blocking.length > 0
      ? blocking.toSorted((a, b) => weakens(b) - weakens(a)).slice(0, LISTED_PER_TEST)
      : drafts.slice(0, 1);
  });
}
