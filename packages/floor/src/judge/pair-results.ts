import type { TestResult } from "../observe/observation";
import { pairTests } from "../rules/pair-tests";
import type { Pairing } from "../rules/pairing";
import { followAssertions, retitledTests } from "../rules/same-body";
import type { Change } from "./case";
import { readCode } from "./read-code";

/** Pairs the base's tests with the head's. Source files are read only if some titles find no match. */
export async function pairResults(
  change: Change,
  base: TestResult[],
  head: TestResult[],
): Promise<Pairing<TestResult>> {
  const { repo, request, movedFiles } = change;
  const byTitle = pairTests(base, head, { movedFiles });
  if (byTitle.gone.length === 0) return byTitle;
  const { matches } = await readCode(change, [...base, ...head]);
  const files = [...new Set(byTitle.gone.flatMap(({ file }) => (file && !/^\.?\/|^\.$/.test(file) ? [file] : [])))];
  const blobs = await repo.readBlobs(files.map((file) => `${request.base}:${file}`));
  const sources = new Map(files.map((file, index) => [file, blobs[index]?.toString() ?? ""]));
  return followAssertions(
    pairTests(base, head, { movedFiles, sources, retitled: retitledTests(matches) }),
    matches,
    head,
  );
}
