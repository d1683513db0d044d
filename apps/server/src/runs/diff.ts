import type { Redactor } from "@pawl/events";
import type { Diff, FileDiff } from "../api/views";

const MAX_LINES_OF_FILE = 3_000;
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 2_000;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

type Hunk = FileDiff["hunks"][number];

/** git puts a path in quotes if it has a quote, a backslash or a control character. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function headOf([names = "", ...fields]: string[]): Pick<FileDiff, "path" | "old_path" | "status" | "binary"> {
  const field = (name: string): string | undefined => fields.find((line) => line.startsWith(name))?.slice(name.length);
  const binary = field("Binary files ") !== undefined;
  const [from, to] = [field("rename from "), field("rename to ")];
  if (from && to) return { path: unquoted(to), old_path: unquoted(from), status: "renamed", binary };
  // `a/PATH b/PATH`, with the same path twice.
  const path = unquoted(names.slice((names.length + 1) / 2)).slice("b/".length);
  return { path, status: field("new file") ? "added" : field("deleted file") ? "deleted" : "modified", binary };
}

/** A secret can span lines. They are masked one for one, so that findings stay on their own. */
function redactLines(lines: string[], redact: Redactor): string[] {
  const redacted = redact(lines.join("\n")).split("\n");
  if (redacted.length === lines.length) return redacted;
  const first = lines.findIndex((line, index) => line !== redacted[index]);
  const last = lines.findLastIndex((line, index) => line !== redacted.at(index - lines.length));
  return lines.map((line, index) => (index < first || index > last ? line : "[redacted]"));
}

/** Leaves out git's note of a missing newline. An empty row is a blank line, under `diff.suppressBlankEmpty`. */
function rowsOf(body: string): { header: string; rows: string[] } {
  const [header = "", ...rows] = body.split("\n");
  return { header, rows: rows.filter((row) => !row.startsWith("\\")) };
}

function hunkOf({ header, rows }: ReturnType<typeof rowsOf>, redact: Redactor): Hunk {
  let [before = 0, after = 0] = (/-(\d+)\S* \+(\d+)/.exec(header) ?? []).slice(1).map(Number);
  const texts = redactLines(
    rows.map((row) => row.slice(1)),
    redact,
  );
  const lines = texts.map((text, index) => ({
    old_line: rows[index]?.[0] === "+" ? null : before++,
    new_line: rows[index]?.[0] === "-" ? null : after++,
    text: text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text,
  }));
  return { header: redact(`@@${header}`), lines };
}

/** git's unified diff as data, with secrets masked. What is too long to show is counted and left out. */
export function parseDiff(patch: string, redact: Redactor): Diff["files"] {
  let room = MAX_LINES;
  return `\n${patch.replace(/\n$/, "")}`
    .split("\ndiff --git ")
    .slice(1)
    .map((section) => {
      const [head = "", ...bodies] = section.split("\n@@");
      const hunks = bodies.map(rowsOf);
      const rows = hunks.flatMap((hunk) => hunk.rows);
      const too_long = rows.length > Math.min(room, MAX_LINES_OF_FILE);
      if (!too_long) room -= rows.length;
      return {
        ...headOf(head.split("\n")),
        added: rows.filter((row) => row[0] === "+").length,
        removed: rows.filter((row) => row[0] === "-").length,
        too_long,
        hunks: too_long ? [] : hunks.map((hunk) => hunkOf(hunk, redact)),
      };
    });
}
