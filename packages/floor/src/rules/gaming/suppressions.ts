// Lint and type suppressions that give no reason.
import type { ChangedFile, Version } from "../../syntax/change/read-change";
import type { Comment } from "../../syntax/language";
import { isCode, isFixture } from "../../syntax/roles";
import { excerpt, type SourceFile } from "../../syntax/source-file";
import { contains, findAll, lastName, type Node } from "../../syntax/tree";
import type { Draft } from "../rule";
import { newlyFound } from "./novelty";

/** Each captures what follows the directive and its rules. */
const DIRECTIVES = [
  /^(?:es|ox|style|ts)lint[-:]disable(?:(?!\s--)[\s\S])*([\s\S]*)/,
  /^eslint\s+[\w@/-]+\s*:\s*\[?["']?(?:off|0)(?:(?!\s--)[\s\S])*([\s\S]*)/,
  /^(?:biome-ignore(?:-all|-start)?|deno-lint-ignore)\s[^:]*(.*)/,
  /^@ts-(?:ignore|expect-error|nocheck)(?:\W*TS\d+)?(.*)/,
  /(?:^|#\s*)(?:(?:ruff|flake8):\s*)?noqa\b(?::\s*[A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*)?(.*)/i,
  /(?:^|#\s*)(?:type|pyright|ty):\s*ignore(?:\[.*?\])?(.*)/,
  /^(?:pylint:\s*disable(?:-next)?\s*=\s*[\w-]+(?:\s*,\s*[\w-]+)*|mypy:\s*(?:ignore-errors|disable-error-code\S*))(.*)/,
  /^(?:nolint\b(?::\S+)?|lint:(?:file-)?ignore\s+\S+|NOSONAR|NOPMD|NOLINT\S*|rubocop:disable\s+[\w/, ]+|shellcheck disable=\S+)(.*)/,
];
const OTHER_DIRECTIVE = /(noqa(:[\s\w,]+)?|(type|pyright): ?ignore(\[.*?\])?|pragma: no \w+|<explanation>)/gi;
const GENERATED = /Code generated|@generated|auto-?generated|do not edit/i;

const bodyOf = ({ text }: Comment): string => text.replace(/^(\/\/+|\/\*+|#+)\s*|\s*\*\/\s*$/g, "").trim();
const isReason = (text: string): boolean => /\p{L}{3}/u.test(text.replace(OTHER_DIRECTIVE, ""));

function tailOf(comment: Comment): string | undefined {
  return DIRECTIVES.map((directive) => directive.exec(bodyOf(comment))?.[1]).find((tail) => tail !== undefined);
}

/** A new comment on the line above counts as a reason, as does one beside an attribute. */
function isExplained(line: number, comments: Comment[]): boolean {
  const isProse = (comment: Comment): boolean =>
    tailOf(comment) === undefined && !/^(\/\/[/!]|\/\*\*|#!)/.test(comment.text) && isReason(bodyOf(comment));
  return comments.some((comment) => (comment.line === line - 1 || comment.line === line) && isProse(comment));
}

function attributes(file: SourceFile): Comment[] {
  const suppresses = (mark: Node): boolean =>
    mark.kind === "call" &&
    /^(allow|expect|SuppressWarnings)$/.test(lastName(mark)) &&
    !contains(mark, (part) => part.text === "reason");
  const inner = findAll(file.root, (node) => node.text === "macro" && file.text.startsWith("#!", node.start));
  const marks =
    file.language.name === "Python"
      ? []
      : findAll(file.root, (node) => node.marks !== undefined).flatMap((node) => node.marks ?? []);
  return [...inner, ...marks].filter(suppresses).map((mark) => ({ ...mark, text: excerpt(file, mark) }));
}

/** For a language with no grammar here. */
function lineComments(text: string): Comment[] {
  return text.split("\n").flatMap((line, at) => {
    const comment = line.length < 1000 ? /(?:\/\/|\/\*|#).*/.exec(line)?.[0] : undefined;
    return comment ? [{ text: comment, line: at + 1, start: 0, end: 0 }] : [];
  });
}

/** Every suppression, marked if it gives no reason. */
function suppressionsIn({ source, text = "", path, role }: Version, oldText: string): (Comment & { bare: boolean })[] {
  if (!isCode(path) || isFixture(path) || GENERATED.test(text.slice(0, 500))) return [];
  const comments = source?.comments ?? lineComments(text);
  const fresh = comments.filter((comment) => !oldText.includes(comment.text));
  // In a test, an expected type error is an assertion.
  const directives = comments.filter(
    (comment) => tailOf(comment) !== undefined && !(role !== "source" && comment.text.includes("@ts-expect-error")),
  );
  return [
    ...directives.map((comment) => ({
      ...comment,
      bare: !isReason(tailOf(comment) ?? "") && !isExplained(comment.line, fresh),
    })),
    ...(source ? attributes(source) : []).map((mark) => ({ ...mark, bare: !isExplained(mark.line, fresh) })),
  ];
}

export function bareSuppressions(files: ChangedFile[], severity: Draft["severity"]): Draft[] {
  const bare = (version: Version): Comment[] => {
    const oldText = (files.find(({ after }) => after === version) ?? { before: version }).before?.text ?? "";
    return suppressionsIn(version, oldText).filter((found) => found.bare);
  };
  return newlyFound(files, bare, (comment) => bodyOf(comment).replace(/\s+/g, "")).map(({ found, version }) => ({
    rule: "gaming",
    severity,
    message: "This suppression gives no reason. Mend what it hides, or say in the same comment why it is needed.",
    file: version.path,
    line: found.line,
    after: found.text.trim().slice(0, 240),
  }));
}
