import type { FactStore } from "../store/fact-store";
import type { Entry } from "../store/facts";

/** A coder sees only its own chunk, so the decisions that bear on it go into its brief. */
export function briefWithDecisions(chunk: Entry<"chunk">, targets: Entry<"target">[], store: FactStore): string {
  const own = new Set(targets.flatMap(({ requirement_ids }) => requirement_ids));
  const bears = ({ requirement_ids }: { requirement_ids: string[] }): boolean =>
    own.size === 0 || requirement_ids.length === 0 || requirement_ids.some((id) => own.has(id));
  const flows = store.facts("flow");
  const statesOf = ({ id, states }: Entry<"target">): string[] => {
    const bound = flows.flatMap((flow) => flow.states).filter((state) => state.verification_target_ids.includes(id));
    return [...new Set([...states, ...bound.map(({ name }) => name)])];
  };
  const lines = [
    ...store
      .facts("component")
      .filter((component) => bears(component) || chunk.files_touched.includes(component.path))
      .map(({ name, decision, path, reason }) => `${name} (${decision}, ${path}): ${reason}`),
    ...flows.filter(bears).map(({ name, kind, description, states }) => {
      const listed = states.length > 0 ? ` States: ${states.map((state) => state.name).join(", ")}.` : "";
      return `${name} (${kind}): ${description}${listed}`;
    }),
    ...targets.flatMap((target) => {
      const states = statesOf(target);
      return states.length > 0 ? `${target.id} goes through these states: ${states.join(", ")}.` : [];
    }),
  ];
  if (lines.length === 0) return chunk.brief;
  return `${chunk.brief}\n\nDecided for the whole feature:\n${lines.map((line) => `- ${line}`).join("\n")}`;
}
