type Part = string | false | undefined;

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Nothing if it has no content. */
export function section(heading: string, ...parts: Part[]): string | undefined {
  const content = paragraphs(...parts);
  return content === "" ? undefined : `## ${heading}\n\n${content}`;
}

export function bullets(items: readonly string[], most = 60): string {
  const shown = items.slice(0, most).map((item) => `- ${item.replaceAll("\n", "\n  ")}`);
  return [...shown, ...(items.length > most ? [`- ...and ${items.length - most} more`] : [])].join("\n");
}

/** A code block that nothing inside can close, cut to `most` characters. */
export function fenced(text: string, language = "", most = Number.POSITIVE_INFINITY): string {
  const shown = text.slice(0, most);
  const longestRun = (shown.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${shown}\n${fence}${text.length > most ? `\n(${text.length - most} more characters are not shown.)` : ""}`;
}

export function answerSection(shape: string, ...notes: Part[]): string | undefined {
  return section(
    "Your answer",
    "End with this JSON. Write it to the file that $PAWL_OUTPUT names if you can write files; otherwise make it your last message.",
    fenced(shape, "json"),
    ...notes,
  );
}
