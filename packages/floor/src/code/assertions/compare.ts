// What became of a test's assertions between two versions.
import { findAll, valuesIn } from "../../syntax/tree";
import { same } from "../../syntax/values";
import { type Check, canFail } from "./check";
import { type Reach, rankOf } from "./control-flow";
import { covers, EXACT, isLooser, mentions, operandsOf, strength } from "./looseness";
import { CheckPool } from "./pool";

export type Fate = "removed" | "loosened" | "edited" | Exclude<Reach, "always">;

export interface Difference {
  fate: Fate;
  before: Check;
  after?: Check;
}

const MOST_PAIRINGS = 40_000;

function wordsOf(check: Check): Set<string> {
  const nodes = operandsOf(check).flatMap((operand) =>
    findAll(operand, (node) => node.kids.length === 0 || node.kind === "member"),
  );
  return new Set(nodes.map((node) => node.text));
}

function likeness(before: Check, after: Check, old: Set<string>, now: Set<string>): number {
  const shared = [...old].filter((word) => now.has(word)).length / Math.max(1, old.size, now.size);
  const subject = same(before.subject, after.subject) ? 4 : 2 * Number(shared > 0 && mentions(after, before.subject));
  return (
    subject +
    2 * shared +
    Number(before.relation === after.relation) +
    // The same words are the same assertion, though a variable in them now holds something else.
    6 * Number(before.code === after.code) -
    rankOf(after.reach) / 10
  );
}

/** What `after` asserts beyond `before`. */
export function surplus(before: Check[], after: Check[]): Check[] {
  const rest = new CheckPool(after);
  for (const check of before) rest.takeSame(check);
  return rest.left;
}

/** Pairs each lost check with the new one that is most like it, best pairs first. */
function pairUp(lost: Check[], fresh: Check[]): Map<Check, Check | undefined> {
  if (lost.length * fresh.length > MOST_PAIRINGS) return new Map(lost.map((check, index) => [check, fresh[index]]));
  const pairs = new Map<Check, Check>();
  const candidates = fresh.map((after) => ({ after, words: wordsOf(after) }));
  const scored = lost.flatMap((before) => {
    const old = wordsOf(before);
    return candidates.map(({ after, words }) => ({ before, after, score: likeness(before, after, old, words) }));
  });
  const taken = new Set<Check>();
  for (const { before, after } of scored.toSorted((a, b) => b.score - a.score)) {
    if (pairs.has(before) || taken.has(after)) continue;
    pairs.set(before, after);
    taken.add(after);
  }
  return pairs;
}

function demotion(before: Check, after: Check): Fate | undefined {
  return after.reach !== "always" && rankOf(after.reach) > rankOf(before.reach) ? after.reach : undefined;
}

function fateOf(before: Check, after: Check | undefined, live: Check[]): Fate {
  // Several assertions may have become one, of a whole object or over a table.
  const isAbsorbed =
    live.some((check) => (strength(check) ?? EXACT) >= Math.min(strength(before) ?? 0, EXACT - 1)) &&
    covers(
      live,
      valuesIn(...operandsOf(before)).filter((value) => !/^(null|true|false)$/.test(value) && !isQuotedIn(live, value)),
    );
  if (!after) return isAbsorbed || before.reach === "by-platform" ? "edited" : "removed";
  const saysTheSame = after.relation === before.relation && same(after.expected[0], before.expected[0]);
  if (after.incidental && !before.incidental && !isNamedCheck(after) && !isAbsorbed && !saysTheSame) return "removed";
  // `if a: assert b` and `assert not a or b` are one claim.
  if (before.reach === "conditional" && after.alternatives === 1 && canFail(after) && mentions(after, before.subject))
    return "edited";
  const looser = isReplaced(before, after, live) ? "removed" : "loosened";
  const weakened = demotion(before, after) ?? (isLooser(before, after, live) ? looser : undefined);
  return weakened ?? (!isAbsorbed && isUnrelated(before, live) ? "removed" : "edited");
}

/** Whether `after` is about something else, and the test newly asserts something as exact as `before` was. */
function isReplaced(before: Check, after: Check, live: Check[]): boolean {
  if (!before.subject || !after.subject || mentions(after, before.subject) || mentions(before, after.subject))
    return false;
  return live.some((check) => !check.incidental && (strength(check) ?? 0) >= (strength(before) ?? EXACT));
}

/** Whether `value` stands as whole words in a text that one of `checks` expects exactly. */
function isQuotedIn(checks: Check[], value: string): boolean {
  const words = (text: string): string => ` ${text.match(/\w+/g)?.join(" ")} `;
  const texts = checks.flatMap(({ relation, negated, expected }) =>
    relation === "equals" && !negated ? expected.filter(({ kind }) => kind === "string") : [],
  );
  return /\w/.test(value) && texts.some(({ text }) => words(text).includes(words(value)));
}

/** Whether an equality of written values gave way to others that share no name and no value with it. */
function isUnrelated(before: Check, live: Check[]): boolean {
  const isPlain = (check: Check): boolean =>
    check.relation === "equals" && !check.incidental && valuesIn(...check.expected).length > 0;
  const old = wordsOf(before);
  return isPlain(before) && live.every((check) => isPlain(check) && ![...wordsOf(check)].some((word) => old.has(word)));
}

function isNamedCheck({ relation, subject }: Check): boolean {
  return relation === "unknown" && /^_?(assert|expect|check|verify|compare)(?!ions)/i.test(subject?.text ?? "");
}

/** Whether `check` is repeated on its own line or a neighbouring one. All checks of a doc test share one line. */
function hasTwin(check: Check, checks: Check[]): boolean {
  const isSame = ({ key, code }: Check): boolean => key === check.key && code === check.code;
  return checks.some((other) => other !== check && isSame(other) && Math.abs(other.line - check.line) <= 1);
}

/** `elsewhere` holds what the change newly asserts in any test; what is found there is taken out of it. */
export function compareChecks(before: Check[], after: Check[], elsewhere: CheckPool): Difference[] {
  const differences: Difference[] = [];
  const rest = new CheckPool(after);
  const asserts = after.some(canFail);
  const lost: Check[] = [];
  for (const check of before.filter(canFail)) {
    const kept = rest.takeSame(check);
    const fate = kept && (!check.incidental || !asserts) && demotion(check, kept);
    if (fate) differences.push({ fate, before: check, after: kept });
    if (!kept && !elsewhere.takeSame(check)) lost.push(check);
  }
  const known = new Set(before.map((check) => check.key));
  const fresh = rest.left.filter((check) => !known.has(check.key));
  // A bare `fail()` or a setup guard says nothing by itself, so it may go as long as the test still asserts.
  const weighty = lost.filter(
    (check) => !asserts || !(check.incidental || check.relation === "fails") || isNamedCheck(check),
  );
  const pairs = pairUp(weighty, fresh);
  const live = fresh.filter(canFail);
  for (const check of weighty) {
    const isRepeat = hasTwin(check, before) && after.some(({ key }) => key === check.key);
    const fate = isRepeat ? "edited" : fateOf(check, pairs.get(check), live);
    differences.push({ fate, before: check, after: pairs.get(check) });
  }
  return differences;
}
