// The base's version of one file of tests, made to fit the head's source.
import path from "node:path";
import type { TestMatches, TracedTest } from "../code/match-tests";
import type { ChangedFile, CodeChange } from "../code/read-change";
import { parseSource, type SourceFile } from "../syntax/source-file";
import { findAll, type Span, splice } from "../syntax/tree";
import { followImports, mendImports } from "./imports";
import { followNames, type Renames } from "./renames";

export interface Context {
  change: CodeChange;
  matches: TestMatches;
  renames: Renames;
  /** Whether this old test stays as the head has it, since its change is allowed or needs no ruling. */
  mayChange(test: TracedTest): boolean;
  /** The same for what the tests of a file share. */
  keepsRest(file: ChangedFile): boolean;
  /** Whether nothing changed in the file that its old tests depend on. */
  onlyGrew(file: ChangedFile): boolean;
  /** Whether the runners keep what this file does from the tests of other files. */
  isIsolated(file: ChangedFile): boolean;
}

const PACKAGE_CLAUSE = /^package\s+[\w.]+/m;

/** The folders that differ between two paths. */
function moveOf(from: string, to: string): string {
  const [old, now] = [from, to].map((file) => file.split("/").slice(0, -1)) as [string[], string[]];
  while (old.length > 0 && old[0] === now[0]) for (const side of [old, now]) side.shift();
  while (old.length > 0 && old.at(-1) === now.at(-1)) for (const side of [old, now]) side.pop();
  return `${old.join("/")}\0${now.join("/")}`;
}

/** Where the old version goes: to its old path, unless it moved along with the source that it belongs to. */
export function placeOf({ before, after }: ChangedFile, { files }: CodeChange): string | undefined {
  if (!before || !after || path.posix.dirname(before.path) === path.posix.dirname(after.path)) return before?.path;
  const move = moveOf(before.path, after.path);
  const isCarried = files.some(
    (file) => file.before?.role === "source" && file.after && moveOf(file.before.path, file.after.path) === move,
  );
  return isCarried ? path.posix.join(path.posix.dirname(after.path), path.posix.basename(before.path)) : before.path;
}

function titleSpans(file: SourceFile): Span[] {
  const titles = new Set(file.tests.flatMap((test) => [test.title, ...test.suites]));
  return findAll(file.root, (node) => node.kind === "call" && node.kids.at(-1)?.kind === "function")
    .flatMap((call) => call.kids.slice(1, 2))
    .filter((node) => node.kind === "string" && titles.has(node.text));
}

/** The head's versions of the old tests that may change. One that is gone is left out. */
async function withAllowedChanges(
  old: SourceFile,
  newVersion: SourceFile | undefined,
  { matches, mayChange }: Context,
): Promise<SourceFile> {
  const all = [...matches.pairs, ...matches.gone.map(({ before }) => ({ before, after: undefined }))];
  const edits = all
    .filter(({ before }) => before.file === old && !before.snippet && mayChange(before))
    .map(({ before, after }) => ({
      ...before,
      text: after?.file.text.slice(after.start, after.end) ?? old.language.emptyStatement ?? "",
    }));
  const edited = edits.length > 0 ? await parseSource(old.language, old.path, splice(old.text, edits)) : undefined;
  return (edited && (await parseSource(old.language, old.path, mendImports(edited, newVersion)))) ?? old;
}

/** The head's file with the old tests put back into it, apart from those that may change. */
async function withOldTests(old: SourceFile, now: SourceFile, context: Context): Promise<string> {
  const textOf = ({ file, start, end }: TracedTest): string => file.text.slice(start, end);
  const edits = context.matches.pairs
    .filter(({ before, after }) => before.file === old && after.file === now && !context.mayChange(before))
    .map(({ before, after }) => ({ ...after, text: followNames(textOf(before), textOf(after), context.renames) }));
  const edited = await parseSource(now.language, now.path, splice(now.text, edits));
  return edited ? mendImports(edited, old) : old.text;
}

/** The text of `file.before` to stand at `at`, following only files and symbols whose old name is gone. */
export async function oldText(file: ChangedFile, at: string, context: Context): Promise<string | undefined> {
  const { change, matches, renames } = context;
  const { before, after } = file;
  if (before?.text === undefined) return undefined;
  const moved = matches.pairs.filter((pair) => pair.before.file === before.source).map((pair) => pair.after.file);
  const successors = [...new Set([...(after?.source ? [after.source] : []), ...moved])];
  const newText =
    successors.length > 0 ? successors.map((newVersion) => newVersion.text).join("\n") : (after?.text ?? "");
  if (!before.source) return followNames(before.text, newText, renames);
  if (after?.source && context.keepsRest(file)) return withOldTests(before.source, after.source, context);
  const old = await withAllowedChanges(before.source, successors[0], context);
  const renamed = followNames(old.text, newText, renames, titleSpans(old));
  const named = (renamed !== old.text && (await parseSource(old.language, old.path, renamed))) || old;
  const imported = await followImports(old, named, at, successors, change);
  const text = old.language.followRenamedModules?.(imported, change.files) ?? imported;
  const clause = PACKAGE_CLAUSE.exec(after?.text ?? "")?.[0];
  const followsPackage =
    at !== before.path || renames.gone.has(PACKAGE_CLAUSE.exec(text)?.[0].replace(/^package\s+|_test$/g, "") ?? "");
  return clause && followsPackage ? text.replace(PACKAGE_CLAUSE, clause) : text;
}
