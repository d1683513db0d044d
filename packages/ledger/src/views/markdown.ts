/** Text that Markdown shows as it is, on one line of the source. */
export function markdownText(text: string): string {
  return text
    .trim()
    .replace(/[\\`*_[\]<>|&~$@]|^[#+-]|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/\r\n?|[\n\u2028\u2029]/g, "<br>")
    .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, " ");
}

type Cell = string | number | null | undefined;

/** Empty if there is no row. */
export function markdownTable(header: string[], rows: Cell[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(row.map((cell) => markdownText(String(cell ?? "")))));
  return [line(header), line(header.map(() => "---")), ...body].join("\n");
}

/** A page with those of its sections that have content. */
export function markdownPage(title: string, lead: string, sections: Record<string, string>): string {
  const filled = Object.entries(sections).flatMap(([heading, body]) => (body ? [`## ${heading}`, body] : []));
  return `${[`# ${title}`, lead, ...filled].filter(Boolean).join("\n\n")}\n`;
}
