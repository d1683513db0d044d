import { type PlanResult, validatePlan } from "@pawl/plan";
import { z } from "zod";
import { type Contract, omittedTargetFaults, testCommand } from "../contract/contract";

const UNPROVEN = "The planner named no test for any requirement.";
const NO_TESTS =
  "No command runs tests, so no verification target could pass. Give each requirement an evidence_gap instead.";

const answerOutline = z.looseObject({
  requirements: z.array(z.looseObject({ id: z.string(), evidence_gap: z.string().optional() })).default([]),
  notes: z.array(z.string()).optional(),
  chunks: z.array(z.looseObject({ verification_targets: z.array(z.looseObject({ id: z.unknown() })).default([]) })),
});

/** Validates a plan that came as one answer. It can neither drop nor reword a requirement of the contract. */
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
  const faults = [
    ...(result.ok ? [] : result.faults),
    ...(targetIds.length > 0 && testCommand(contract) === undefined ? [NO_TESTS] : []),
    ...omittedTargetFaults(contract, targetIds, outline),
  ];
  return faults.length > 0 ? { ok: false, faults } : result;
}
