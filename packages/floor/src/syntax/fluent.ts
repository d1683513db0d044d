// Assertion styles that many libraries share.
import type { Assertion } from "./language";
import type { Link } from "./tree";

const DESCRIBES = /^(as|describedAs|withFailMessage|withMessage|withContext)$/;

/** `expect(actual).not.toBe(expected)`, from the link that takes the actual value. */
export function fluent(links: Link[]): Assertion | undefined {
  const [start, ...rest] = links;
  const matchers = rest.filter((link) => !DESCRIBES.test(link.name));
  if (!start?.args || matchers.length === 0) return undefined;
  return {
    matcher: matchers.map((link) => link.name).join(" "),
    operands: [...start.args.slice(0, 1), ...matchers.flatMap((link) => link.args ?? [])],
  };
}

/** `assertEqual(actual, expected)`. */
export function direct(link: Link | undefined, skip = 0): Assertion | undefined {
  return link?.args && { matcher: link.name, operands: link.args.slice(skip) };
}

export const FAILS: Assertion = { matcher: "fail", operands: [] };

export function incidental(links: Link[]): Assertion {
  return { matcher: links.at(-1)?.name ?? "", operands: links.at(-1)?.args ?? [], incidental: true };
}
