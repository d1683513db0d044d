// Tests that live in source files: Rust's test modules and examples, Python's doctests, Vitest's in-source tests.
import type { Region } from "../syntax/language";
import { parseSource, type SourceFile } from "../syntax/source-file";
import { splice } from "../syntax/tree";

export function regionText(file: SourceFile | undefined, wanted: (region: Region) => boolean = () => true): string {
  return (file?.regions ?? [])
    .filter(wanted)
    .map(({ start, end }) => file?.text.slice(start, end))
    .join("\n");
}

/** The source of `host` with the inline tests of `donor`. An example whose item `host` does not document stays out. */
export function transplant(host: SourceFile, donor: SourceFile | undefined): string {
  const unused = [...(donor?.regions ?? [])];
  const edits = host.regions.flatMap((region) => {
    if (!region.attached) return [{ ...region, text: "" }];
    const at = unused.findIndex(({ key }) => key === region.key);
    const [match] = at < 0 ? [] : unused.splice(at, 1);
    return match ? [{ ...region, text: donor?.text.slice(match.start, match.end) ?? "" }] : [];
  });
  const loose = regionText(donor, (region) => !region.attached);
  return `${splice(host.text, edits)}${loose && `\n${loose}\n`}`;
}

/** The file `path` with the source of one version and the inline tests of another. */
export async function withInlineTests(path: string, source: string, tests: string): Promise<string> {
  const [host, donor] = [await parseSource(path, source), await parseSource(path, tests)];
  return host && donor && regionText(host) !== regionText(donor) ? transplant(host, donor) : source;
}
