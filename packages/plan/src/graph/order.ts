export interface GraphNode {
  id: string;
  deps: readonly string[];
}

function dependentsOf(nodes: readonly GraphNode[]): Map<string, string[]> {
  const dependents = new Map<string, string[]>();
  for (const { id, deps } of nodes) {
    for (const dep of new Set(deps)) {
      const known = dependents.get(dep);
      if (known) known.push(id);
      else dependents.set(dep, [id]);
    }
  }
  return dependents;
}

/** The ids, each after its dependencies. A dependency outside `nodes` counts as met; a cycle throws. */
export function topologicalOrder(nodes: readonly GraphNode[]): string[] {
  const ids = new Set(nodes.map(({ id }) => id));
  const unmet = new Map(nodes.map(({ id, deps }) => [id, new Set(deps.filter((dep) => ids.has(dep))).size]));
  const dependents = dependentsOf(nodes);
  const order = [...ids].filter((id) => unmet.get(id) === 0);
  for (const id of order) {
    for (const dependent of dependents.get(id) ?? []) {
      const left = (unmet.get(dependent) ?? 0) - 1;
      unmet.set(dependent, left);
      if (left === 0) order.push(dependent);
    }
  }
  if (order.length < ids.size) throw new Error("The graph has a cycle.");
  return order;
}

/** For each node, how many nodes the longest chain of dependents that starts with it has, itself included. */
export function remainingPathLengths(nodes: readonly GraphNode[]): Map<string, number> {
  const dependents = dependentsOf(nodes);
  const lengths = new Map<string, number>();
  for (const id of topologicalOrder(nodes).reverse()) {
    const longest = (dependents.get(id) ?? []).reduce((most, next) => Math.max(most, lengths.get(next) ?? 0), 0);
    lengths.set(id, longest + 1);
  }
  return lengths;
}

/** `ids`, and everything that depends on one of them, directly or not. */
export function withDependents(nodes: readonly GraphNode[], ids: Iterable<string>): Set<string> {
  const dependents = dependentsOf(nodes);
  const reached = new Set(ids);
  for (const id of reached) for (const dependent of dependents.get(id) ?? []) reached.add(dependent);
  return reached;
}
