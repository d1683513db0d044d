import type { TestResult } from "../observe/observation";
import { matchTests, type TestMatches } from "../syntax/change/match-tests";
import { type Change as CodeChange, readChange } from "../syntax/change/read-change";
import type { Change } from "./case";

export interface Code {
  change: CodeChange;
  matches: TestMatches;
}

const readings = new WeakMap<Change["changes"], Promise<Code>>();

/** The syntax of the changed files, read once for all rules. `results` tell which files hold tests. */
export function readCode({ repo, request, changes }: Change, results: readonly TestResult[]): Promise<Code> {
  const read = async (): Promise<Code> => {
    const testFiles = new Set(results.flatMap(({ file }) => file ?? []));
    const change = await readChange(repo, { ...request, changes, testFiles });
    return { change, matches: await matchTests(change) };
  };
  const reading = readings.get(changes) ?? read();
  readings.set(changes, reading);
  return reading;
}
