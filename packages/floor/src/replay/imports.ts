// Points an old test's imports at where the source now is, but only those whose old target is gone.
import path from "node:path";
import type { Change } from "../syntax/change/read-change";
import type { Snapshot } from "../syntax/change/snapshot";
import { declarationsOf } from "../syntax/declarations";
import type { Binding } from "../syntax/language";
import { isTestSide } from "../syntax/roles";
import type { SourceFile } from "../syntax/source-file";
import { findAll, type Span, splice } from "../syntax/tree";

type Edit = Span & { text: string };

const dirname = path.posix.dirname;

function relative(from: string, to: string): string {
  const route = path.posix.relative(dirname(from), to);
  return route.startsWith(".") ? route : `./${route}`;
}

/** The files that a binding comes from: a module of that name, or else the module that holds the name. */
function origins(
  { module, imported }: Binding,
  file: SourceFile,
  from: string,
  { paths }: Snapshot,
): { files: string[]; isModule: boolean } {
  const separator = { Rust: "::", Python: module.endsWith(".") ? "" : ".", Java: "." }[file.language.name];
  const nested = separator === undefined ? [] : file.language.resolve(`${module}${separator}${imported}`, from, paths);
  if (nested.length > 0) return { files: nested, isModule: true };
  return { files: file.language.resolve(module, from, paths), isModule: /^(\*|default|)$/.test(imported) };
}

async function provides(snapshot: Snapshot, files: string[], name: string): Promise<boolean> {
  return (await snapshot.sources(files)).some((source) =>
    [...declarationsOf({ source, text: source.text, path: source.path }).keys()].some(
      (known) => known === name || known.endsWith(`.${name}`),
    ),
  );
}

async function isStale(
  binding: Binding,
  file: SourceFile,
  at: string,
  { base, head, files }: Change,
): Promise<boolean> {
  const was = origins(binding, file, file.path, base);
  const isTouched = was.files.some((origin) => files.some(({ before }) => before?.path === origin));
  if (was.files.length === 0 || was.files.every(isTestSide) || (!isTouched && at === file.path)) return false;
  const is = origins(binding, file, at, head);
  if (is.files.length === 0 || was.isModule !== is.isModule) return true;
  // A module that only passes the name on, or has it from `export *`, cannot be read here; the head's own import can.
  return (
    !is.isModule &&
    !(await provides(head, is.files, binding.imported)) &&
    (await provides(base, was.files, binding.imported))
  );
}

/** The head's import of the same name, as it must be written in the file `at`. */
function successor(binding: Binding, at: string, others: SourceFile[], head: Snapshot): Binding | undefined {
  for (const other of others) {
    const found =
      other.bindings.find(({ local, imported }) => local === binding.local && (local !== "*" || imported === "*")) ??
      other.bindings.find(({ imported }) => imported === binding.imported && !/^(\*|default)$/.test(imported));
    if (
      !found ||
      origins(found, other, other.path, head).files.some((file) => isTestSide(file) && !file.endsWith("_test.go"))
    )
      continue;
    const isRelative = other.language.name === "JavaScript" && found.module.startsWith(".");
    return {
      ...found,
      local: binding.local,
      module: isRelative ? relative(at, path.posix.join(dirname(other.path), found.module)) : found.module,
    };
  }
  return undefined;
}

/** Strings that name a moved source file from the test's folder, as in a mock or a dynamic import. */
function movedPaths(file: SourceFile, at: string, { base, head, files }: Change): Edit[] {
  if (file.language.name !== "JavaScript") return [];
  return findAll(file.root, (node) => node.kind === "string" && /^\.\.?\//.test(node.text)).flatMap((node) => {
    const [old] = file.language.resolve(node.text, file.path, base.paths);
    const moved = files.find(({ before }) => before?.path === old && before?.role === "source")?.after?.path;
    if (!old || !moved || file.language.resolve(node.text, at, head.paths).length > 0) return [];
    const extension = /\.[cm]?[jt]sx?$/;
    const written = extension.exec(node.text)?.[0] ?? "";
    return [
      {
        ...node,
        text: JSON.stringify(
          relative(at, old.endsWith(written) && written ? moved : moved.replace(extension, written)),
        ),
      },
    ];
  });
}

/**
 * The text of `file` to stand at the path `at` beside the head's source. `named` is the same file with renamed symbols
 * followed, and `heirs` are the head's versions of it. An import of something that is gone for good is dropped, so
 * that only the tests that use it fail.
 */
export async function followImports(
  file: SourceFile,
  named: SourceFile,
  at: string,
  heirs: SourceFile[],
  change: Change,
): Promise<string> {
  const edits: Edit[] = [];
  const statements = new Map<number, (Binding | undefined)[]>();
  const stale = new Map<number, Span>();
  for (const [index, binding] of named.bindings.entries()) {
    const isGone = await isStale(file.bindings[index] ?? binding, file, at, change);
    const next = isGone ? successor(binding, at, heirs, change.head) : binding;
    if (isGone && (next || !/^(\*|default)$/.test(binding.imported))) stale.set(binding.start, binding);
    statements.set(binding.start, [...(statements.get(binding.start) ?? []), next]);
  }
  for (const { start, end } of stale.values()) {
    const statement = named.text.slice(start, end);
    const printed =
      statements.get(start)?.flatMap((binding) => (binding ? [file.language.printImport(binding, statement)] : [])) ??
      [];
    const empty = file.language.name === "Python" ? "pass" : "";
    edits.push({ start, end, text: (printed.join(" ") || empty) + "\n".repeat(statement.split("\n").length - 1) });
  }
  return splice(named.text, [...edits, ...movedPaths(named, at, change)]);
}

/** Adds what `file` uses and only `heir` imports. In Go, where an unused import is an error, also takes those out. */
export function mendImports(file: SourceFile, heir: SourceFile | undefined): string {
  const code = splice(
    file.text,
    [...file.bindings, ...file.comments].map((span) => ({ ...span, text: "" })),
  );
  const used = new Set(code.match(file.language.name === "Go" ? /\w+(?=\.\w)/g : /[\w$]+/g));
  const isGo = file.language.name === "Go";
  const missing = (heir?.bindings ?? []).filter(
    ({ local }) => used.has(local) && !file.bindings.some((own) => own.local === local),
  );
  const added = missing.map(
    (binding) =>
      `${isGo ? "import " : ""}${file.language.printImport(binding, heir?.text.slice(binding.start, binding.end) ?? "")}\n`,
  );
  const first = isGo
    ? file.root.kids.find((node) => node.kind === "import")
    : (file.bindings.findLast(({ start }) => file.text[start - 1] === "\n" || start === 0) ?? file.bindings[0]);
  const isUnused = ({ local }: Binding): boolean => isGo && /^[a-z]\w*$/i.test(local) && !used.has(local);
  return splice(file.text, [
    ...(first ? [{ start: first.start, end: first.start, text: added.join("") }] : []),
    ...file.bindings.filter(isUnused).map((binding) => ({ ...binding, text: '_ "testing"' })),
  ]);
}
