import type { FindingRuling, Lesson, Review, ReviewFinding } from "../events/values";

export interface Adjudicated extends FindingRuling {
  finding: ReviewFinding;
}

/** What a run keeps for its row in the ledger. */
export interface BatchState {
  /** What each fix round asked for. */
  fixes: string[][];
  /** The findings that are being fixed, and the code that had them. */
  fixing?: { from: string; findings: ReviewFinding[] };
  /** Findings that were deferred or rejected. */
  unfixed: Adjudicated[];
  lessons: Lesson[];
}

export function needsWork({ action }: FindingRuling): boolean {
  return action === "fix" || action === "ask";
}

/** A flaw in the plan, or a demand for changes that names none, is handled as in any run. */
export function isAdjudicable({ verdict, findings }: Review): boolean {
  return verdict !== "spec_flaw" && (findings.length > 0 || verdict !== "changes_required");
}

/** A finding with a reason to fix it now is fixed, so only the others are a decider's to rule on. */
export function openFindings({ findings }: Review): ReviewFinding[] {
  return findings.filter(({ fix_now }) => fix_now === undefined);
}

/** The ruling that needs no decider. */
export function ruleOn({ fix_now, severity }: ReviewFinding): FindingRuling {
  if (fix_now) return { action: "fix", reason: `It cannot wait: ${fix_now.replaceAll("_", " ")}.` };
  if (severity !== "minor")
    return { action: "fix", reason: `It is a ${severity}, and no decider said that it can wait.` };
  return { action: "defer", reason: "It is minor, and the reviewer gave no reason to fix it now." };
}
