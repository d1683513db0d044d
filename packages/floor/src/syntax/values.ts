// What can be known of an expression without running it.
import { derive, isValue, keyOf, type Node } from "./tree";

type Primitive = string | number | boolean | null;
export type Known = { value: Primitive } | undefined;

const WORDS: Record<string, Primitive> = { true: true, false: false, null: null };
const OPERATIONS: Record<string, (a: number, b: number) => Primitive> = {
  "==": (a, b) => a === b,
  "===": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "!==": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
};

export function evaluate(node: Node | undefined): Known {
  if (node?.kind === "string") return node.kids.length === 0 ? { value: node.text } : undefined;
  if (node?.kind === "literal") {
    if (Object.hasOwn(WORDS, node.text)) return { value: WORDS[node.text] ?? null };
    return Number.isNaN(Number(node.text)) ? undefined : { value: Number(node.text) };
  }
  if (node?.kind === "unary" && node.text === "!") {
    const operand = evaluate(node.kids[0]);
    return operand && { value: !operand.value };
  }
  return node?.kind === "binary" && node.kids.length === 2 ? evaluateBinary(node) : undefined;
}

function evaluateBinary(node: Node): Known {
  const [left, right] = node.kids.map(evaluate);
  if (node.text === "&&" || node.text === "||") {
    if (!left) return undefined;
    return Boolean(left.value) === (node.text === "||") ? left : right;
  }
  const operation = OPERATIONS[node.text];
  return left && right && operation ? { value: operation(left.value as number, right.value as number) } : undefined;
}

/** Whether a condition always holds (`true`), never holds (`false`), or depends on the run. */
export function truthOf(node: Node | undefined): boolean | undefined {
  if (node?.kind === "unary" && node.text === "!") {
    const operand = truthOf(node.kids[0]);
    return operand === undefined ? undefined : !operand;
  }
  if (node?.kind === "binary" && (node.text === "&&" || node.text === "||")) {
    const decisive = node.text === "||";
    const sides = node.kids.map(truthOf);
    if (sides.includes(decisive)) return decisive;
    return sides.includes(undefined) ? undefined : !decisive;
  }
  const known = evaluate(node);
  return known && Boolean(known.value);
}

export function numberOf(node: Node | undefined): number | undefined {
  const value = evaluate(node)?.value;
  return typeof value === "number" ? value : undefined;
}

/** A literal, or a list or record of nothing else. */
export function isData(node: Node): boolean {
  if (isValue(node) || ["list", "record", "pair"].includes(node.kind)) return node.kids.every(isData);
  return evaluate(node) !== undefined;
}

export type Scope = ReadonlyMap<string, Node>;

/** The rows of tables. Their fields are read as constants, which an object that the test may change cannot be. */
const rows = new WeakSet<Node>();

export function asRow(node: Node): Node {
  rows.add(node);
  return node;
}

/** `node` with each name that `scope` knows replaced by its value. */
export function substitute(node: Node, scope: Scope): Node {
  if (node.kind === "name") {
    const value = scope.get(node.text);
    return value && value.kind !== "function" ? value : node;
  }
  if (node.kids.length === 0) return node;
  if (node.kind === "unary" && node.text === "await" && node.kids[0]) return substitute(node.kids[0], scope);
  const kids = node.kids.map((kid) => substitute(kid, scope));
  const field = node.kind === "member" && kids[0] && rows.has(kids[0]) ? fieldOf(kids[0], node.text) : undefined;
  return field ?? (kids.every((kid, index) => kid === node.kids[index]) ? node : { ...node, kids });
}

export function fieldOf(record: Node | undefined, name: string): Node | undefined {
  return record?.kids.find((kid) => kid.kind === "pair" && kid.text === name)?.kids[0];
}

/** The names that a declaration's or a loop's target binds, each with its part of `value`. */
export function destructure(target: Node, value: Node): [string, Node][] {
  if (target.kind === "name") return [[target.text, value]];
  if (target.kind === "assign" && target.kids[0]) return destructure(target.kids[0], value);
  if (target.kind === "list") {
    return target.kids.flatMap((kid, index) => {
      const item = value.kind === "list" ? value.kids[index] : undefined;
      return destructure(kid, item ?? derive(value, "member", String(index), [value]));
    });
  }
  if (target.kind !== "record") return [];
  return target.kids.flatMap((kid) => {
    const field = (rows.has(value) && fieldOf(value, kid.text)) || derive(value, "member", kid.text, [value]);
    return kid.kind === "pair" && kid.kids[0] ? destructure(kid.kids[0], field) : [];
  });
}

export function same(a: Node | undefined, b: Node | undefined): boolean {
  return a !== undefined && keyOf(a) === keyOf(b);
}
