// Tables as people save them: Markdown, or values with any usual separator, below any number of title rows.
import { parse } from "csv-parse/sync";

export interface Table {
  /** As written. */
  header: string[];
  rows: { line: number; cells: string[] }[];
}

/** A column's name without case, spacing or emphasis. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}#]+/gu, "");
}

function markdownCells(line: string): string[] {
  const cells = [""];
  for (const [token] of line.trim().matchAll(/\\.|\||[^\\|]+|\\/g)) {
    if (token === "|") cells.push("");
    else cells[cells.length - 1] += token;
  }
  if (line.trim().startsWith("|")) cells.shift();
  if (cells.at(-1) === "") cells.pop();
  const unescaped = (cell: string): string =>
    cell.replace(/\\([!-/:-@[-`{-~])|<br\s*\/?>/gi, (_, character?: string) => character ?? "\n");
  return cells.map((cell) => unescaped(cell).trim());
}

function isRule(line = ""): boolean {
  return line.includes("-") && line.includes("|") && /^[\s|:-]+$/.test(line);
}

/** The lines, with those of code blocks blank. */
function proseLines(text: string): string[] {
  let fence: string | undefined;
  return text.split("\n").map((line) => {
    const mark = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    const wasInside = fence !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    return wasInside || mark ? "" : line;
  });
}

export function markdownTables(text: string): Table[] {
  const lines = proseLines(text);
  const tables: Table[] = [];
  let table: Table | undefined;
  for (const [index, line] of lines.entries()) {
    // A blank line, a comment or a heading ends a table for a renderer, but rows below one were still meant for it.
    if (line.trim() === "" || isRule(line)) continue;
    const followsBlank = lines[index - 1]?.trim() === "";
    // A row of dashes inside a table is an empty row, and starts no new table.
    if (line.includes("|") && isRule(lines[index + 1]) && (!table || followsBlank)) {
      table = { header: markdownCells(line), rows: [] };
      tables.push(table);
    } else if (line.trim().startsWith("|") || (table && !followsBlank && line.includes("|"))) {
      table = tables.at(-1);
      table?.rows.push({ line: index + 1, cells: markdownCells(line) });
    } else table = undefined;
  }
  return tables;
}

/** The table as it would be without title rows in its header's place. */
export function belowTitles(table: Table): Table {
  const isTitle = (cells: string[]): boolean => cells.filter(Boolean).length < 2;
  const index = isTitle(table.header) ? table.rows.findIndex(({ cells }) => !isTitle(cells)) : -1;
  const header = table.rows[index]?.cells;
  return header ? { header, rows: table.rows.slice(index + 1) } : table;
}

const SEPARATORS = ["\t", ";", ",", "|"];

/** The table below the first line that `isHeader` accepts. Throws if its quotes do not close. */
export function separatedTable(text: string, isHeader: (cells: string[]) => boolean): Table | undefined {
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const delimiter = SEPARATORS.find((separator) => isHeader(line.split(separator)));
    if (!delimiter) continue;
    // Spaces before an opening quote would otherwise make it part of the value.
    const options = { delimiter, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== "\t" };
    const rows: Table["rows"] = [];
    parse("\n".repeat(index) + lines.slice(index).join("\n"), {
      ...options,
      skip_empty_lines: true,
      on_record(cells, { lines: line }) {
        rows.push({ line, cells: cells.map((cell) => cell.trim()) });
        return null;
      },
    });
    return { header: rows[0]?.cells ?? [], rows: rows.slice(1) };
  }
  return undefined;
}
