import { type Sifted, sift } from "@pawl/core/internal";
import type { JudgeRequest, Verdict, Workspace } from "@pawl/floor";
import type { Config } from "../config/schema";
import type { Judge } from "../executor/executor";
import { mergeRegenerating } from "./generated";

/** What a change is held to, besides the config. */
export type Terms = Omit<JudgeRequest, "base" | "head" | "signal">;

export interface Candidate {
  head: string;
  /** The parent of `head`, where it is known. */
  base?: string;
  /** Of its merge commit. */
  message: string;
  terms: Terms;
}

export type GateJudge = Pick<Judge, "judge" | "judgeChange">;

interface GateContext {
  workspace: Workspace;
  floor: GateJudge;
  config: Config;
  signal: AbortSignal;
  time: Date;
}

const MOST_FINDINGS = 200;

/** A verdict goes into the log, and one broken import can fail every test of a large suite. */
export function abridged(verdict: Verdict): Verdict {
  const { findings } = verdict;
  if (findings.length <= MOST_FINDINGS) return verdict;
  const blocksFirst = [
    ...findings.filter(({ severity }) => severity === "block"),
    ...findings.filter(({ severity }) => severity === "warn"),
  ];
  const omission = {
    rule: "checks",
    severity: "warn",
    message: `${findings.length - MOST_FINDINGS} more findings are not shown.`,
  } as const;
  return { ...verdict, findings: [...blocksFirst.slice(0, MOST_FINDINGS), omission] };
}

/** Candidates that are gated together must have the same allowances. Each one's scope is screened by itself. */
function sharedTerms([first, ...others]: Candidate[]): Terms {
  if (!first || others.length === 0) return first?.terms ?? {};
  const { strict, allowances } = first.terms;
  return {
    strict,
    allowances,
    nameFlaky: false,
    plannedChecks: [first, ...others].flatMap(({ terms }) => terms.plannedChecks ?? []),
  };
}

/** Merges onto `tip` those candidates that pass the floor, with as few runs of the suite as it takes. It moves no branch. */
export function runGate<Entry extends Candidate>(
  tip: string,
  candidates: Entry[],
  context: GateContext,
): Promise<{ tip: string; results: Map<Entry, Sifted<Verdict>> }> {
  const { floor, signal, time } = context;
  const { repo } = context.workspace;
  return sift(tip, candidates, {
    async merge(onto, { base, head, message }) {
      signal.throwIfAborted();
      const merged =
        base === onto
          ? { clean: true as const, tree: await repo.treeOf(head) }
          : await mergeRegenerating(onto, head, context);
      return merged.clean
        ? { commit: await repo.commit({ tree: merged.tree, parents: [onto, head], message, time }) }
        : merged;
    },
    screen: async (base, head, { terms }) => abridged(await floor.judgeChange({ ...terms, base, head, signal })),
    judge: async (base, head, group) => abridged(await floor.judge({ ...sharedTerms(group), base, head, signal })),
  });
}
