const NOISE: [RegExp, string][] = [
  [/(?<![\w.])(?:file:\/\/)?\/[^\s'"`:()]+/g, "<path>"],
  [/\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?|\b\d\d:\d\d:\d\d(?:\.\d+)?/g, "<time>"],
  [/\b\d+(?:\.\d+)?\s?(?:ms|s|secs?|seconds?|min|minutes?)\b/g, "<time>"],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\b\d{5,}\b/gi, "<id>"],
  [/\b(?:pid|process|port|line)[ =:]*\d+|:\d+(?::\d+)?\b/gi, "<id>"],
  [/\s+/g, " "],
];

/** Equal for two failures that differ only in paths, times, ids and the order of their parts. */
export function fingerprint(parts: readonly string[]): string {
  const quiet = (part: string): string => NOISE.reduce((text, [noise, mark]) => text.replace(noise, mark), part).trim();
  return parts.map(quiet).sort().join("\n");
}
