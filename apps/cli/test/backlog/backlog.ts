import path from "node:path";
import { expect } from "vitest";
import { ScratchRepo } from "../../../../testing/scratch";
import { chunk } from "../../../../testing/store";
import type { World } from "../world";

/** Adds a batch whose plan is one chunk with the batch's id. */
export async function add(world: World, id: string, ...flags: string[]): Promise<void> {
  const plan = world.file(`${id}.json`, { chunks: [chunk(id, { files_touched: ["**"] })] });
  const result = await world.pawl("batch", "add", id, "--intent", `Add ${id}`, "--plan", plan, ...flags);
  expect(result.stderr).toBe("");
}

export function byId(report: { batches: { id: string }[] }) {
  return Object.fromEntries(report.batches.map((batch) => [batch.id, batch]));
}

export const page = (world: World, name: string): string => world.repo.git("show", `pawl/ledger:${name}`);

export function landings({ repo }: World, branch = "main"): string[] {
  return repo.git("rev-list", "--first-parent", `${repo.base}..${branch}`).split("\n").filter(Boolean);
}

/** Gives the repository a bare `origin`, and resolves to a colleague's clone of it. */
export function withRemote({ repo, root }: World): { bare: string; colleague: ScratchRepo } {
  const bare = path.join(root, "origin.git");
  repo.git("clone", "-q", "--bare", ".", bare);
  repo.git("remote", "add", "origin", bare);
  const colleague = new ScratchRepo({}, path.join(root, "colleague"));
  colleague.git("remote", "add", "origin", bare);
  colleague.git("fetch", "-q");
  colleague.git("reset", "-q", "--hard", "origin/main");
  return { bare, colleague };
}
