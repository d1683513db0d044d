import type { ContractRequirement } from "./contract";

export const MAX_COMPACT_REQUIREMENTS = 8;

const SURFACE =
  /(?<![\w/.-])(?:\.\/)?((?:packages|apps|services|crates)\/[\w.-]+|frontend|backend|client|server|web|mobile)\/(?!(?:frontend|backend|client|server|web|mobile)\b)/g;

/** The separately built parts of a repository that the owner's paths lie in. */
function surfaces(text: string): Set<string | undefined> {
  return new Set([...text.matchAll(SURFACE)].map(([, surface]) => surface));
}

export function isSmallWork(
  requirements: ContractRequirement[],
  intent: string,
  files: readonly string[] = [],
): boolean {
  if (requirements.length > MAX_COMPACT_REQUIREMENTS) return false;
  return requirements.length <= 1 || surfaces([intent, ...files].join("\n")).size <= 1;
}
