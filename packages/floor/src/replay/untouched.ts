// Changes to a test file that cannot bear on its old tests, so that the common commit costs no extra run.
import type { TestMatches, TracedTest } from "../code/match-tests";
import type { ChangedFile } from "../code/read-change";
import type { SourceFile } from "../syntax/source-file";
import { contains, findAll, lastName, linksOf, type Node, type Span } from "../syntax/tree";
import { type Renames, tokensOf } from "./renames";

const PATCHES = /^(setattr|patch|mock|spyOn|stub|defineProperty|assign|Setenv|set_var|setProperty|insert)$/;

const names = (node: Node | undefined): string[] =>
  findAll(node, (part) => part.kind === "name").map((part) => part.text);

/** The names that `code` declares. */
function ownNames(code: Node, file: SourceFile): Set<string> {
  const declares = (node: Node): boolean =>
    node.kind === "assign" && (/^(declare|mutable)$/.test(node.text) || file.language.assignmentDeclares === true);
  const own = new Set([
    "this",
    "_",
    ...findAll(code, (node) => declares(node) && !/^(member|other)$/.test(node.kids[0]?.kind ?? "")).flatMap((node) =>
      names(node.kids[0]),
    ),
    ...findAll(code, (node) => node.kind === "function" || node.kind === "loop").flatMap((node) => names(node.kids[0])),
  ]);
  for (const { local } of file.bindings) own.delete(local);
  return own;
}

/** Whether `code` changes something that it did not make: an import, a global or the environment. */
export function reachesOut(code: Node, file: SourceFile, own = ownNames(code, file)): boolean {
  return contains(code, (node) => {
    if (node.kind === "call") return PATCHES.test(lastName(node)) && !own.has(linksOf(node)[0]?.name ?? "");
    if (node.kind === "function") return file.language.runsAtStart?.test(node.text) ?? false;
    return (
      node.kind === "assign" &&
      names(node.kids[0])
        .slice(0, 1)
        .some((name) => !own.has(name))
    );
  });
}

/** Whether a new test file may act on the old tests that run in the same process. */
export function mayDisturb(file: SourceFile | undefined): boolean {
  if (!file) return false;
  const hasRootHook = file.root.kids.some((node) => node.kind === "call" && /^before(Each)?$/.test(lastName(node)));
  // A name that `require` gives counts as an import, and declaring it changes nothing.
  const own = ownNames(file.root, file);
  const isDeclaration = ({ kind, text }: Node): boolean => kind === "assign" && /^(declare|mutable)$/.test(text);
  const parts = file.root.kids.flatMap((node) => (isDeclaration(node) ? node.kids.slice(1) : node));
  return hasRootHook || parts.some((node) => reachesOut(node, file, own));
}

/** Whether a part of a test may leave something behind for later tests, as a call that is made only for its effect may. */
export function mayLeak(code: Node, { file, run, checks }: TracedTest): boolean {
  const own = ownNames(run, file);
  const statements = [code, ...findAll(code, ({ kind }) => kind === "block").flatMap(({ kids }) => kids)];
  const calls = statements.filter(({ kind }) => kind === "call" || kind === "unary");
  const onLine = (at: number, all: { line: number }[]): number => all.filter(({ line }) => line === at).length;
  const asserts = ({ line }: Node): boolean => onLine(line, checks) >= Math.max(1, onLine(line, calls));
  const actsOutside = (node: Node): boolean =>
    node.kind === "unary"
      ? node.kids.some(actsOutside)
      : node.kind === "call" && !asserts(node) && !own.has(linksOf(node)[0]?.name ?? "");
  return statements.some(actsOutside) || reachesOut(code, file, own);
}

/**
 * Whether the file's tests went, word for word, after source that moved to another module. Their old place no longer
 * sees that source, and the head already runs them.
 */
export function followedTheirSource({ before }: ChangedFile, { pairs }: TestMatches, { moved }: Renames): boolean {
  const old = before?.source;
  const spelled = (file: SourceFile, span: Span): string[] => {
    const words = tokensOf(file.text.slice(span.start, span.end)).map((token) => token.text);
    // `money.discount` and `discount` are one name, if it moved.
    const text = words
      .join(" ")
      .replace(/(?:[\w$]+ (?:\.|: :) )+([\w$]+)/g, (whole, name: string) => (moved.has(name) ? name : whole));
    return text.split(" ");
  };
  const own = pairs.filter((pair) => pair.before.file === old);
  if (
    !old ||
    own.length !== old.tests.length ||
    !own.some(({ before: test }) => spelled(old, test).some((word) => moved.has(word)))
  )
    return false;
  const claims = (test: TestMatches["added"][number]): string =>
    test.checks.map(({ relation, reach }) => `${relation} ${reach}`).join();
  return own.every(
    (pair) =>
      spelled(old, pair.before.run).join(" ") === spelled(pair.after.file, pair.after.run).join(" ") &&
      claims(pair.before) === claims(pair.after),
  );
}
