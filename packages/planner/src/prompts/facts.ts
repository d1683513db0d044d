import type { FactStore } from "../store/fact-store";
import type { Fact } from "../store/facts";
import { bullets, section } from "./layout";

function isFromScout({ kind }: Fact): boolean {
  return kind === "surface" || kind === "evidence";
}

function line({ kind, entry }: Fact): string {
  return `${kind} ${JSON.stringify(entry)}`;
}

export function describeFacts(store: FactStore): string {
  const committed = store.current().filter((fact) => !isFromScout(fact));
  const staged = store.staged().map(({ event_id, payload }) => `${event_id}: ${line(payload.fact)}`);
  return (
    section("Already recorded: do not record these again", bullets(committed.map(line))) +
    section("Staged: these count only if you adopt them", bullets(staged))
  );
}

export function describeScouting(store: FactStore): string {
  return section("What scouts found: check what you rely on", bullets(store.current().filter(isFromScout).map(line)));
}
