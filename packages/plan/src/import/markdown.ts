export interface Checkbox {
  done: boolean;
  /** Between the brackets: a space, `x`, or a tool's own mark such as `-`. */
  mark: string;
  optional: boolean;
  text: string;
}

export interface Line {
  number: number;
  raw: string;
  indent: number;
  isCode: boolean;
  heading?: { level: number; text: string };
  box?: Checkbox;
}

const CHECKBOX = /^(?:[-*+]|\d{1,4}[.)]|#{1,6})\s+\[(.?)\](\\?\*(?!\*))?(?!\()\s*(.*)$/u;

function checkbox(text: string): Checkbox | undefined {
  const [, mark, star, rest = ""] = CHECKBOX.exec(text) ?? [];
  // `[P]` and the like are labels.
  if (mark === undefined || /[^xX\P{L}]|\d/u.test(mark)) return undefined;
  return { done: /[xX✓✔✅]/u.test(mark), mark: mark.trim(), optional: star !== undefined, text: rest };
}

function structureOf(text: string): Pick<Line, "box" | "heading"> {
  const box = checkbox(text);
  const [, hashes, title = ""] = /^(#{1,6})\s+(.*)$/.exec(text) ?? [];
  return { box, heading: hashes && !box ? { level: hashes.length, text: title } : undefined };
}

function fenceAfter(text: string, marker: string | undefined, open: string | undefined): string | undefined {
  if (!open) return marker;
  return text === marker && marker.startsWith(open) ? undefined : open;
}

/** The lines of a Markdown file, without its comments. Nothing in fenced code is a heading or a checkbox. */
export function readLines(markdown: string): Line[] {
  let fence: string | undefined;
  let inComment = false;
  const all = markdown.split("\n");
  // A comment that never closes would hide the rest of the file.
  const lastClosing = all.findLastIndex((line) => line.includes("-->"));
  return all.flatMap((whole, index): Line[] => {
    let raw = whole;
    if (inComment || (!fence && index <= lastClosing && whole.trimStart().startsWith("<!--"))) {
      inComment = !whole.includes("-->");
      raw = inComment ? "" : whole.slice(whole.lastIndexOf("-->") + 3).trim();
      if (raw === "") return [];
    }
    const text = raw.trim();
    const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll("\t", "    ").length;
    const line = { number: index + 1, raw: raw.trimEnd(), indent };
    const marker = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(text)?.[0];
    if (!fence && !marker) return [{ ...line, isCode: false, ...structureOf(text) }];
    fence = fenceAfter(text, marker, fence);
    return [{ ...line, isCode: true }];
  });
}

/** The text of `lines` without the ticked items and their details. An open item under a ticked one stays. */
export function withoutDone(lines: Line[]): string {
  let skipDeeperThan: number | undefined;
  const kept = lines.filter(({ box, indent, raw, isCode }) => {
    if (box) skipDeeperThan = box.done ? indent : undefined;
    else if (raw !== "" && !isCode && indent <= (skipDeeperThan ?? -1)) skipDeeperThan = undefined;
    return skipDeeperThan === undefined && (isCode || !/^-{3,}$/.test(raw));
  });
  return kept
    .map(({ raw }) => raw)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function plainTitle(text: string): string {
  return text.replaceAll("**", "").trim();
}

/** An unclosed fence turns the rest of a file into code, so checkboxes in code are named. */
export function boxesInCode(lines: Line[]): string[] {
  return lines
    .filter(({ isCode, raw }) => isCode && checkbox(raw.trim())?.done === false)
    .map(({ number }) => String(number));
}
