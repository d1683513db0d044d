import { type ContractRequirement, targetIdsIn } from "../contract/contract";

const MAX_REQUIREMENTS = 4;
const MAX_TOOL_CALLS = 10;

/** One call for the requirement, and one for each of its targets. */
function toolCalls({ text }: ContractRequirement): number {
  return 1 + Math.max(1, targetIdsIn(text).length);
}

/** Neighbours stay together, since they tend to share a test. */
export function splitIntoShards(requirements: ContractRequirement[]): string[][] {
  const shards: string[][] = [];
  let calls = 0;
  for (const requirement of requirements) {
    const last = shards.at(-1);
    calls += toolCalls(requirement);
    if (last && last.length < MAX_REQUIREMENTS && calls <= MAX_TOOL_CALLS) {
      last.push(requirement.id);
    } else {
      shards.push([requirement.id]);
      calls = toolCalls(requirement);
    }
  }
  return shards;
}
