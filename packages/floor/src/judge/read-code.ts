import type { TestResult } from "../observe/observation";
import { matchTests, type TestMatches } from "../syntax/change/match-tests";
import { type Change as CodeChange, readChange } from "../syntax/change/read-change";
import { Snapshot, type Snapshots } from "../syntax/change/snapshot";
import type { Change } from "./case";

export interface Code {
  change: CodeChange;
  matches: TestMatches;
}

const parsings = new WeakMap<Change["changes"], Promise<Snapshots>>();
const readings = new WeakMap<Change["changes"], Promise<Code>>();

/** Parses the changed files, which is most of `readCode`'s work and needs no test results. */
export function parseCode({ repo, request, changes }: Change): Promise<Snapshots> {
  const parse = async (): Promise<Snapshots> =>
    readChange(await Snapshot.ofBoth(repo, request), { changes, signal: request.signal });
  const parsing = parsings.get(changes) ?? parse();
  parsings.set(changes, parsing);
  return parsing;
}

/** The syntax of the changed files, read once for all rules. `results` tell which files hold tests. */
export function readCode(judged: Change, results: readonly TestResult[]): Promise<Code> {
  const { request, changes } = judged;
  const read = async (): Promise<Code> => {
    const testFiles = new Set(results.flatMap(({ file }) => file ?? []));
    const change = await readChange(await parseCode(judged), { changes, testFiles, signal: request.signal });
    return { change, matches: await matchTests(change) };
  };
  const reading = readings.get(changes) ?? read();
  readings.set(changes, reading);
  return reading;
}
