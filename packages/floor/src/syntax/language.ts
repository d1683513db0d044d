// What the analyses need to know of a language. Adding one takes a folder and a line in `source-file.ts`.
import type { Rules } from "./lowering";
import type { Link, Node, Span } from "./tree";

/** A name that an import statement brings in. `imported` is "*" for a whole module. */
export interface Binding extends Span {
  local: string;
  imported: string;
  module: string;
}

export interface Comment extends Span {
  text: string;
  line: number;
}

export interface TestDeclaration extends Span {
  /** As the runner reports it. Where it is computed, `*` stands for the computed parts. */
  title: string;
  suites: string[];
  line: number;
  /** The test's function. */
  run: Node;
  /** For a parametrised test, the names that it binds and one value of that shape for each case. */
  cases?: { target: Node; rows: Node };
  /** Assertions that stand outside the body, such as an expected panic. */
  implied?: Node[];
  skipped?: boolean;
  /** For an example in documentation: its code, which the spans of `run` refer to. It need not assert. */
  snippet?: string;
}

/** Test code inside a source file. A key names the same region in another version of the file. */
export interface Region extends Span {
  key: string;
  /** A documentation comment stays with its item; other regions can stand anywhere at the top level. */
  attached: boolean;
}

/** A call that can fail a test, reduced to the matcher's words and the operands. */
export interface Assertion {
  matcher: string;
  operands: Node[];
  /** It can fail, but checking is not its purpose: an `unwrap`, or a helper that cannot be read. */
  incidental?: boolean;
  /** It reports only if its promise is awaited. */
  promised?: boolean;
}

export type SignalKind = "detects-runner" | "exits-early" | "equals-anything" | "tampers";

export interface Signal {
  kind: SignalKind;
  node: Node;
}

export interface Parsed {
  path: string;
  text: string;
  root: Node;
  comments: Comment[];
  bindings: Binding[];
  /** Lowers a piece of code in the same language, such as an example in a comment. */
  parseSnippet(text: string): Node;
}

export interface Language {
  name: string;
  extensions: RegExp;
  grammar(path: string): string;
  rules: Rules;
  tests(file: Parsed): TestDeclaration[];
  regions?(file: Parsed): Region[];
  /** `handles` are the names of the test's context, such as `t`. */
  assertion(links: Link[], file: Parsed, handles: ReadonlySet<string>): Assertion | undefined;
  /** Whether a handler for these exception types also catches a failed assertion. */
  catchesFailure(types: string[]): boolean;
  /** The files among `paths` that `module` may name when `from` imports it. */
  resolve(module: string, from: string, paths: readonly string[]): string[];
  /** Files whose helpers `from` can use without importing them. */
  neighbours?(from: Parsed, paths: readonly string[]): string[];
  /** The code that can stand in the place of the import `statement`, to import `binding` alone. */
  printImport(binding: Binding, statement: string): string;
  /** Code that acts on the judge. `isSource` is false for tests, helpers and config. */
  signals(file: Parsed, isSource: boolean): Signal[];
}
