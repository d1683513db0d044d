// Says how many tests ran, and why.

import type { Check } from "../config/config";
import type { Verdict } from "../contract/verdict";
import { groupBy } from "../files/group-by";
import type { Observation } from "../reports/observation";
import { listed } from "../rules/listed";
import type { Choice, Reason } from "./choose-tests";

const NEW: Reason = { kind: "changed" };

function reasonsFor(files: string[], { reasons, leaveOut }: Choice): string[] {
  const ignored: Reason = { kind: "untraced", detail: "its runner did not leave it out" };
  const reasonOf = (file: string): Reason => reasons.get(file) ?? (leaveOut.includes(file) ? ignored : NEW);
  return [...groupBy(files, (file) => reasonOf(file).kind)].map(([kind, group]) => {
    const details = [...new Set(group.flatMap((file) => reasonOf(file).detail ?? []))];
    const [are, use] = group.length === 1 ? ["is", "uses"] : ["are", "use"];
    const because = {
      changed: `${are} new or changed`,
      reached: `${use} ${listed(details, 3)}`,
      failed: "failed before the change",
      untraced: `${are} in doubt${details[0] ? ` (${details[0]})` : ", with no trace"}`,
    }[kind];
    return `${listed(group, 3)} ${because}.`;
  });
}

export function summarize(runs: { check: Check; observation: Observation; choice: Choice }[]): Verdict["selection"] {
  const selection = { ran: 0, reused: 0, reasons: [] as string[] };
  for (const { check, observation, choice } of runs) {
    const leftOut = new Set(observation.left_out);
    const ran = observation.tests.filter(({ file = "" }) => !leftOut.has(file));
    const count = (tests: Observation["tests"]): number => tests.filter(({ subtest }) => !subtest).length;
    selection.ran += count(ran);
    selection.reused += count(observation.tests) - count(ran);
    const files = [...new Set([...ran, ...observation.errors].flatMap(({ file }) => file ?? []))].sort();
    if (choice.whole) selection.reasons.push(`All tests of the check "${check.name}", since ${choice.whole}.`);
    else if (files.length === 0) selection.reasons.push(`The change reaches no test of the check "${check.name}".`);
    else selection.reasons.push(...reasonsFor(files, choice));
  }
  return selection;
}
