import { fullTitle, type TestResult } from "../observe/observation";
import { inOrder, type Key, type Pairing, pairBy, unpaired } from "./pairing";

export interface TestName {
  file: string;
  title: string;
}

export interface PairingHints {
  /** The new path of each file that moved. */
  movedFiles?: ReadonlyMap<string, string>;
  /** Tests whose body stayed while the title changed. */
  retitled?: readonly { before: TestName; after: TestName }[];
  /** The base's text of test files. A word of a title that is not in it was made at run time. */
  sources?: ReadonlyMap<string, string>;
}

const VOLATILE = [
  /(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/[^\s'"\])]*/g,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\b\d{4}-\d\d-\d\d[T _]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?/g,
  /\b0x[\da-f]{6,}\b/gi,
];
const LARGEST_SEARCH = 250_000;

/** Among tests of one name: in order if none came or went, else so that those that passed find one that passes. */
function sameName(base: TestResult[], head: TestResult[]): [TestResult, TestResult][] {
  const passedFirst = (tests: TestResult[]): TestResult[] =>
    tests.toSorted((a, b) => Number(b.status === "passed") - Number(a.status === "passed"));
  return base.length === head.length ? inOrder(base, head) : inOrder(passedFirst(base), passedFirst(head));
}

function wordsOf(test: TestResult): string[] {
  return VOLATILE.reduce((title, pattern) => title.replace(pattern, "0".repeat(8)), fullTitle(test)).split(
    /[^\p{L}\d]+/u,
  );
}

/** Whether two titles differ only in words that look generated, and that the test's file does not spell out. */
function differOnlyByChance(before: string[], after: string[], source: string): boolean {
  const looksRandom = (word: string): boolean => /\d/.test(word) || word.length >= 5;
  const isSpelledOut = (word: string): boolean =>
    new RegExp(`(?<![\\p{L}\\d])${word}(?![\\p{L}\\d])`, "u").test(source);
  const differing = before.flatMap((word, at) => (word === after[at] ? [] : [[word, after[at] ?? ""] as const]));
  return (
    before.length === after.length &&
    differing.every(([old, now]) => looksRandom(old) && looksRandom(now) && !isSpelledOut(old)) &&
    // Random letters cannot be told from a word, except that their number stays the same.
    differing.every(([old, now]) => /\d/.test(old + now) || old.length === now.length)
  );
}

function byChance(
  sources: PairingHints["sources"],
): (base: TestResult[], head: TestResult[]) => [TestResult, TestResult][] {
  return (base, head) => {
    const source = sources?.get(base[0]?.file ?? "") ?? "";
    const hasSource = source !== "";
    const left = head.map((test) => ({ test, words: wordsOf(test) }));
    const reach = Math.ceil(LARGEST_SEARCH / base.length);
    return base.flatMap((test): [TestResult, TestResult][] => {
      const words = wordsOf(test);
      // With no source to consult, only long runs of digits are taken for chance.
      const known = hasSource ? source : words.filter((word) => !/\d{5}/.test(word)).join(" ");
      const at = left.slice(0, reach).findIndex((other) => differOnlyByChance(words, other.words, known));
      return at < 0 ? [] : left.splice(at, 1).map((other) => [test, other.test]);
    });
  };
}

/** A parametrised test's results add to its declared title: `test_share[0-10]`, or a subtest's name. */
function retitledKey(retitled: NonNullable<PairingHints["retitled"]>): Key<TestResult> {
  const index = (side: "before" | "after"): Map<string, number> =>
    new Map(retitled.map((pair, at) => [`${pair[side].file}\0${pair[side].title}`, at]));
  const declared = { base: index("before"), head: index("after") };
  return (test, side) => {
    const names = [...test.suite, test.title];
    for (let at = names.length - 1; at >= 0; at--) {
      const name = names[at] ?? "";
      for (const title of [name, name.replace(/[[(].*/s, "")]) {
        const pair = declared[side].get(`${test.file}\0${title}`);
        if (pair !== undefined) return [pair, name.slice(title.length), ...names.slice(at + 1)].join("\0");
      }
    }
    return undefined;
  };
}

/** Finds each of the base's tests among the head's, from the closest match to the loosest. */
export function pairTests(
  base: readonly TestResult[],
  head: readonly TestResult[],
  hints: PairingHints = {},
): Pairing<TestResult> {
  const fileOf: Key<TestResult> = ({ file = "" }, side) => (side === "base" && hints.movedFiles?.get(file)) || file;
  const keys: Key<TestResult>[] = [
    (test, side) => `${fileOf(test, side)}\0${test.suite.join("\0")}\0${test.title}`,
    retitledKey(hints.retitled ?? []),
    (test, side) => `${fileOf(test, side)}\0${test.title}`,
    fullTitle,
    (test) => test.title,
  ];
  const pairing = keys.reduce((rest, key) => pairBy(rest, key, sameName), unpaired(base, head));
  return pairBy(pairing, fileOf, byChance(hints.sources));
}
