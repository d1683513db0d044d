import type { PlanResult } from "../src";

export const chunk = (id: string, more = {}) => ({
  id,
  title: `Add ${id}`,
  brief: "Do it.",
  files_touched: [`${id}.js`],
  ...more,
});

export const faultsOf = (result: PlanResult) => (result.ok ? [] : result.faults);

export function planOf(result: PlanResult) {
  if (!result.ok) throw new Error(result.faults.join("\n"));
  return result.plan;
}
