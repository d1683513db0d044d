// The edits that turn the head into the head's source with the base's tests, helpers, fixtures and runner config.

import type { FileEdit } from "@pawl/git";
import { declarationsOf } from "../code/declarations";
import type { ChangedFile, CodeChange, Version } from "../code/read-change";
import { isFixture } from "../registry/roles";
import { parseSource } from "../syntax/source-file";
import { splice } from "../syntax/tree";
import { type Command, filesNamed } from "./commands";
import { withTestsOf } from "./inline-tests";
import { type Context, oldText, placeOf } from "./old-tests";
import { followNames } from "./renames";
import { withOldSettings } from "./runner-config";
import { followedTheirSource, mayDisturb } from "./untouched";

/** How one changed file is put back. */
export interface Restoration {
  file: ChangedFile;
  edits: [string, FileEdit][];
  /** Whether it is reason enough to replay. A new test file is not, but it is left out if there is a replay. */
  matters: boolean;
}

function isLoadedByRunner(file: string, { change }: Context): boolean {
  return change.toolchains.matches("loadedByRunner", file);
}

function isModuleOfSource(file: string, { toolchains }: CodeChange): boolean {
  return toolchains.languageOf(file)?.testsAreModules ?? false;
}

function edit(before: Version, text: string | undefined): FileEdit {
  // A blob keeps its mode and its bytes, whatever their encoding.
  return text === undefined || text === before.text ? { mode: before.mode, id: before.id } : text;
}

async function restoreWhole(file: ChangedFile, context: Context): Promise<Restoration[]> {
  const { before, after } = file;
  const at = placeOf(file, context.change);
  if (!before || !at) {
    const loadsItself = after?.role === "config" || isLoadedByRunner(file.path, context);
    const matters = loadsItself
      ? governsOldTests(file, context)
      : !isFixture(file.path) && ((!context.isIsolated(file) && mayDisturb(after?.source)) || mayShadow(file, context));
    return [{ file, edits: [[file.path, null]], matters }];
  }
  if (followedTheirSource(file, context.matches, context.renames)) return [{ file, edits: [], matters: false }];
  const follows = before.isCode ? !isFixture(before.path) || before.source : before.role !== "support";
  const text = follows && before.mode === "100644" ? await oldText(file, at, context) : undefined;
  const matters =
    text !== undefined ? text !== after?.text || at !== after.path : before.id !== after?.id || at !== after.path;
  const removal: Restoration["edits"] = after && after.path !== at ? [[after.path, null]] : [];
  return [
    {
      file,
      edits: [...removal, [at, edit(before, text)]],
      matters: matters && !context.onlyGrew(file),
    },
  ];
}

/** A new helper with the name of a source file may be found before it, as on Python's path or Java's class path. */
function mayShadow({ path, after }: ChangedFile, { change }: Context): boolean {
  const name = path.slice(path.lastIndexOf("/"));
  return (
    after?.role === "support" &&
    change.toolchains.isNamed("shadowsNamesake", name) &&
    change.base.paths.some((old) => `/${old}`.endsWith(name) && !change.toolchains.isTestSide(old))
  );
}

/** A new config bears on nothing old if its folder is new too. */
function governsOldTests({ path }: ChangedFile, { change }: Context): boolean {
  const folder = path.slice(0, change.toolchains.find("runnerFolder", path, /[^/]*$/)?.index);
  return change.base.paths.some((old) => old.startsWith(folder)) || /resources\/$/.test(folder);
}

/** Whether tests that were a module of a source file now stand in this one. */
function receivesInlineTests({ path, after }: ChangedFile, { matches, change }: Context): boolean {
  return (
    isModuleOfSource(path, change) &&
    matches.pairs.some(
      (pair) => pair.after.file === after?.source && !change.toolchains.isTestSide(pair.before.file.path),
    )
  );
}

async function restoreInline(file: ChangedFile, context: Context): Promise<Restoration[]> {
  const { matches, renames } = context;
  const [old, now] = [file.before?.source, file.after?.source];
  if (!now || !(old?.regions.length || now.regions.length || receivesInlineTests(file, context))) return [];
  const arrivals = matches.pairs.filter(
    ({ before, after }) => after.file === now && before.file !== old && !before.snippet,
  );
  const departs = matches.pairs.some(
    ({ before, after }) => before.file === old && after.file !== now && !before.snippet,
  );
  if (arrivals.length > 0 || departs || !old) {
    // Tests that changed files need their new module around them, so only their own text is put back.
    const pairs = matches.pairs.filter(
      ({ before, after }) => after.file === now && !before.snippet && !context.mayChange(before),
    );
    const edits = pairs.map(({ before, after }) => {
      const text = followNames(
        before.file.text.slice(before.start, before.end),
        now.text.slice(after.start, after.end),
        renames,
      );
      return { start: after.start, end: after.end, text };
    });
    const text = splice(now.text, edits);
    return text.replace(/\s+/g, "") === now.text.replace(/\s+/g, "")
      ? []
      : [{ file, edits: [[now.path, text]], matters: true }];
  }
  if (context.onlyGrew(file)) return [];
  const tested = await parseSource(old.language, old.path, (await oldText(file, now.path, context)) ?? old.text);
  return [{ file, edits: [[now.path, withTestsOf(now, tested)]], matters: true }];
}

export async function planReplay(context: Context, commands: readonly Command[]): Promise<Restoration[]> {
  const named = await filesNamed(commands, context.change.base);
  const plan: Restoration[] = [];
  for (const file of context.change.files) {
    const { before, after } = file;
    const settings =
      (before ?? after)?.role === "source" ? withOldSettings(file, commands, context.change.toolchains) : undefined;
    const isSource =
      (before ?? after)?.role === "source" && !named.has(before?.path ?? "") && !isLoadedByRunner(file.path, context);
    if (settings !== undefined)
      plan.push({
        file,
        edits: [[file.path, followNames(settings, after?.text ?? "", context.renames)]],
        matters: true,
      });
    else if (isSource || receivesInlineTests(file, context)) plan.push(...(await restoreInline(file, context)));
    // A helper that became source stays, since the head's source may need it.
    else
      plan.push(
        ...(await restoreWhole(
          before && after?.role === "source" && before.path !== after.path ? { ...file, after: undefined } : file,
          context,
        )),
      );
  }
  return plan;
}

/** Whether a new file can stay beside the restored ones: it holds no old test and declares nothing that they do. */
function isCompatible({ after }: ChangedFile, restored: Restoration[], context: Context): boolean {
  const { matches, change } = context;
  if (!after || after.role === "config" || isLoadedByRunner(after.path, context)) return false;
  if (after.role === "support") return true;
  const taken = restored.flatMap(({ file }) =>
    file.before && change.toolchains.languageOf(file.before.path)?.packageTests ? [...declarationsOf(file.before)] : [],
  );
  const names = new Set(taken.flatMap(([name, text]) => (text ? [name] : [])));
  const holdsOldTests = matches.pairs.some(
    (pair) => pair.after.file === after.source && restored.some(({ file }) => file.before?.source === pair.before.file),
  );
  return !holdsOldTests && ![...declarationsOf(after)].some(([name, text]) => text && names.has(name));
}

/** The edits of `plan`, apart from the files in `kept`, which stay as the head has them, along with the new files that they may need. */
export function editsOf(plan: Restoration[], kept: ReadonlySet<ChangedFile>, context: Context): Map<string, FileEdit> {
  const restored = plan.filter(({ file, edits }) => !kept.has(file) && edits.length > 0);
  const keepsSome =
    restored.length < plan.length || context.matches.pairs.some(({ before }) => context.mayChange(before));
  // The head's source may declare a new module of tests, and then does not compile without it.
  const stays = ({ file, matters }: Restoration): boolean =>
    !file.before &&
    file.after?.role !== "source" &&
    !matters &&
    (keepsSome ||
      file.after?.role === "support" ||
      (isModuleOfSource(file.path, context.change) && /(^|\/)src\//.test(file.path))) &&
    (isModuleOfSource(file.path, context.change) || isCompatible(file, restored, context));
  const edits = restored.filter((restoration) => !stays(restoration)).flatMap((restoration) => restoration.edits);
  return new Map(edits.toSorted(([, a], [, b]) => Number(b === null) - Number(a === null)));
}
