import type { Plan } from "@pawl/plan";
import { type Contract, testCommand } from "../contract/contract";
import type { FactStore } from "../store/fact-store";
import type { Fact } from "../store/facts";

function factsOf({ requirements, chunks }: Plan, contract: Contract): Fact[] {
  const command = testCommand(contract);
  return [
    ...requirements.flatMap(({ id, text, evidence_gap }): Fact[] => [
      { kind: "requirement", entry: { id, text, files: [] } },
      ...(evidence_gap ? [{ kind: "gap", entry: { requirement_id: id, description: evidence_gap } } as const] : []),
    ]),
    ...chunks.flatMap(({ verification_targets, ...chunk }): Fact[] => [
      ...verification_targets.map(
        (target): Fact => ({ kind: "target", entry: { ...target, ...(command && { command }), states: [] } }),
      ),
      { kind: "chunk", entry: { ...chunk, verification_target_ids: verification_targets.map(({ id }) => id) } },
    ]),
  ];
}

/** A revision starts with the earlier plan's facts, so the planner records only what changes. */
export async function seedFromPlan(store: FactStore, plan: Plan, contract: Contract): Promise<void> {
  if (store.last("earlier_plan_loaded")) return;
  for (const fact of factsOf(plan, contract)) await store.put(fact);
  await store.note({ type: "earlier_plan_loaded" });
}
