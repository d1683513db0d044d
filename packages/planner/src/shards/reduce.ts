import { type Entry, type Fact, nameOf } from "../store/facts";

type Target = Entry<"target">;

const MUST_AGREE = ["command", "file", "scope"] as const;

function union(lists: string[][]): string[] {
  return [...new Set(lists.flat())].sort();
}

function conflictsOf(id: string, targets: Target[]): string[] {
  return MUST_AGREE.flatMap((field) => {
    const values = union(targets.map((target) => [target[field] ?? "none"]));
    return values.length > 1
      ? `The target ${id} was recorded with more than one ${field}: ${values.join(" and ")}.`
      : [];
  });
}

/**
 * Unites the current facts of several stores; the order of stores and facts does not matter. Targets that share an id
 * become one, unless they disagree: then none of them is kept, and the conflict is named.
 */
export function reduceFacts(stores: Fact[][]): { facts: Fact[]; conflicts: string[] } {
  const groups = new Map<string, Fact[]>();
  for (const fact of stores.flat()) {
    const key = `${fact.kind} ${nameOf(fact)}`;
    groups.set(key, [...(groups.get(key) ?? []), fact]);
  }
  const facts: Fact[] = [];
  const conflicts: string[] = [];
  for (const key of [...groups.keys()].sort()) {
    const group = (groups.get(key) ?? []).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
    const [first] = group;
    if (first?.kind !== "target") {
      facts.push(...group.slice(0, 1));
      continue;
    }
    const id = nameOf(first);
    const targets = group.map(({ entry }) => entry as Target);
    const disagreements = conflictsOf(id, targets);
    conflicts.push(...disagreements);
    if (disagreements.length > 0) continue;
    const requirement_ids = union(targets.map((target) => target.requirement_ids));
    const states = union(targets.map((target) => target.states));
    facts.push({ kind: "target", entry: { ...first.entry, id, requirement_ids, states } });
  }
  return { facts, conflicts };
}
