import { withDependents } from "../graph/order";
import type { Task } from "./task-list";

/**
 * Adds dependencies that the file states between parts of two tasks. Parts can depend on each other in both directions
 * and chunks cannot, so one that would close a cycle is named instead.
 */
export function addCrossDeps(tasks: Task[], wanted: { task: Task; on: string; stated: string }[]): string[] {
  return wanted.flatMap(({ task, on, stated }) => {
    if (on === task.key || task.deps.includes(on)) return [];
    const graph = tasks.map(({ key, deps }) => ({ id: key, deps }));
    if (withDependents(graph, [task.key]).has(on))
      return `${stated}, but its chunk must be built first. That was ignored.`;
    task.deps.push(on);
    return [];
  });
}
