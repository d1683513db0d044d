// A change, read once for every rule that looks at code.
import { setImmediate } from "node:timers/promises";
import type { FileChange, TreeEntry } from "@pawl/git";
import { isCode, type Role, roleOf } from "../roles";
import type { SourceFile } from "../source-file";
import type { Snapshot, Snapshots } from "./snapshot";
import { isStrayFixture, isStrayHelper } from "./stray-support";

export interface Version extends TreeEntry {
  role: Role;
  text?: string;
  source?: SourceFile;
}

export interface ChangedFile {
  /** The path at the head; for a deleted file, at the base. */
  path: string;
  before?: Version;
  after?: Version;
}

export interface Change extends Snapshots {
  /** Without other people's code that is kept in the repository. */
  files: ChangedFile[];
  /** Every path that was added or edited. */
  written: string[];
}

export interface ChangeRequest {
  changes: readonly FileChange[];
  /** The files in which a runner found tests, whatever they are called. */
  testFiles?: ReadonlySet<string>;
  signal?: AbortSignal;
}

const VENDORED = /(^|\/)(node_modules|vendor|third_party|\.yarn)\/|\.min\.js$/;
const DATA = /\.(jsonl?|ya?ml|csv|tsv|txt|xml|out)$/;

export async function readChange({ base, head }: Snapshots, request: ChangeRequest): Promise<Change> {
  const changes = request.changes.filter((change) => !VENDORED.test(change.path) || roleOf(change.path) === "support");
  await base.load(changes.flatMap((change) => change.before?.path ?? []));
  await head.load(changes.flatMap((change) => change.after?.path ?? []));
  const read = async (entry: TreeEntry | undefined, snapshot: Snapshot): Promise<Version | undefined> => {
    if (!entry) return undefined;
    const source = await snapshot.source(entry.path);
    const role = await refinedRole(entry.path, source, base, request.testFiles);
    return { ...entry, role, text: await snapshot.text(entry.path), source };
  };
  const files: ChangedFile[] = [];
  for (const change of changes) {
    // A check may be running meanwhile, and would stall if its output were not read.
    await setImmediate();
    request.signal?.throwIfAborted();
    files.push({ path: change.path, before: await read(change.before, base), after: await read(change.after, head) });
  }
  return { base, head, files, written: request.changes.flatMap(({ after }) => after?.path ?? []) };
}

async function refinedRole(
  file: string,
  source: SourceFile | undefined,
  base: Snapshot,
  testFiles?: ReadonlySet<string>,
): Promise<Role> {
  const role = roleOf(file);
  const holdsTests =
    testFiles?.has(file) &&
    !file.endsWith(".rs") &&
    (source ? source.tests.length > 0 && source.regions.length === 0 : isCode(file));
  if (holdsTests && role !== "config") return "test";
  if (role !== "source") return role;
  const servesTests = DATA.test(file) ? await isStrayFixture(file, base) : await isStrayHelper(file, base);
  return servesTests ? "support" : role;
}
