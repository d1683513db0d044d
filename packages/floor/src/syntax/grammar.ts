// Loads tree-sitter grammars on first use, and copies their trees out of WebAssembly memory.
import { createRequire } from "node:module";
import path from "node:path";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { Span } from "./tree";

/** A node as the grammar names it. */
export interface Raw extends Span {
  type: string;
  field: string | null;
  named: boolean;
  line: number;
  kids: Raw[];
}

export type Parse = (text: string) => { root: Raw; clean: boolean };

const PACKAGE = "@vscode/tree-sitter-wasm";
/** Keeps every later walk within the stack. */
const DEEPEST = 400;
const parsers = new Map<string, Promise<Parse>>();
let runtime: Promise<typeof TreeSitter> | undefined;

export function loadGrammar(name: string): Promise<Parse> {
  const parser = parsers.get(name) ?? createParser(name);
  parsers.set(name, parser);
  return parser;
}

async function createParser(name: string): Promise<Parse> {
  const load = createRequire(import.meta.url);
  // Grammars link into one shared memory, so they load one after another.
  const earlier = Promise.allSettled([...parsers.values()]);
  runtime ??= start(load(PACKAGE));
  const { Language, Parser } = await runtime;
  await earlier;
  const parser = new Parser();
  parser.setLanguage(await Language.load(path.join(path.dirname(load.resolve(PACKAGE)), `tree-sitter-${name}.wasm`)));
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`the ${name} parser gave no tree`);
    const cursor = tree.walk();
    try {
      return { root: copy(cursor), clean: !tree.rootNode.hasError };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

async function start(module: typeof TreeSitter): Promise<typeof TreeSitter> {
  await module.Parser.init();
  return module;
}

function copy(cursor: TreeSitter.TreeCursor, depth = 0): Raw {
  if (depth > DEEPEST) throw new RangeError("the code is nested too deeply");
  const raw: Raw = {
    type: cursor.nodeType,
    field: cursor.currentFieldName,
    named: cursor.nodeIsNamed,
    start: cursor.startIndex,
    end: cursor.endIndex,
    line: cursor.startPosition.row + 1,
    kids: [],
  };
  if (cursor.gotoFirstChild()) {
    do raw.kids.push(copy(cursor, depth + 1));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return raw;
}
