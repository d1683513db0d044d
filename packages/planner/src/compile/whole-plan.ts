import { type PlanResult, validatePlan } from "@pawl/plan";
import { z } from "zod";
import type { Contract } from "../contract/contract";

const UNPROVEN = "The planner named no test for any requirement.";

const answerOutline = z.looseObject({
  requirements: z.array(z.looseObject({ id: z.string() })).default([]),
  chunks: z.array(z.looseObject({ verification_targets: z.array(z.looseObject({ id: z.unknown() })).default([]) })),
});

/** Validates a plan that came as one answer. It can neither drop nor reword a requirement that the intent lists. */
export function judgeWholePlan(answer: unknown, contract: Contract): PlanResult {
  const outline = answerOutline.safeParse(answer).data;
  if (!outline) return validatePlan(answer, { fromPlanner: true });
  const targetIds = outline.chunks.flatMap((chunk) => chunk.verification_targets.map(({ id }) => id));
  // A simple planner may know nothing of requirements. Its plan stands, and the report shows what is unproven.
  const isSilent = targetIds.length === 0 && outline.requirements.length === 0;
  const frozen = contract.requirements;
  const requirements = [
    ...frozen.map(({ id, text }) => ({
      ...outline.requirements.find((requirement) => requirement.id === id),
      id,
      text,
      ...(isSilent && { evidence_gap: UNPROVEN }),
    })),
    ...outline.requirements.filter(({ id }) => !frozen.some((requirement) => requirement.id === id)),
  ];
  const result = validatePlan({ ...outline, requirements }, { fromPlanner: true });
  const unused = contract.target_ids.filter((id) => !targetIds.includes(id));
  if (!result.ok || unused.length === 0) return result;
  return { ok: true, plan: { ...result.plan, notes: [...(result.plan.notes ?? []), unusedTargetsNote(unused)] } };
}

export function unusedTargetsNote(ids: string[]): string {
  return `The intent names ${ids.join(", ")}, but the plan has no such verification target.`;
}
