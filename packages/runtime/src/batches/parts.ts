// A batch has one run in each repository that it changes. Its own repository's comes last.
import { matcher } from "@pawl/floor";
import type { Repository } from "@pawl/git";
import type { Progress, Row } from "@pawl/ledger";
import { parseConfig } from "../config/load";
import { openRepository } from "../input/repository";
import { hasLog } from "../store/places";
import { RunStore } from "../store/run-store";
import { progressOf } from "./progress";

export interface Part {
  /** Not set for the ledger's own repository. */
  name?: string;
  repo: Repository;
  /** Both are set once its run has started. */
  store?: RunStore;
  progress?: Progress;
}

/** The commit that brought a finished feature into the source without its run: a pull request, or `pawl land`. */
async function mergedByOthers({ repo, state }: RunStore): Promise<string | undefined> {
  const { tip, source, chunks, stopped, start } = state;
  const isBuilt = stopped && tip !== source && [...chunks.values()].every(({ phase }) => phase === "merged");
  const latest = isBuilt ? await repo.branchTip(start.source_branch) : undefined;
  if (!latest || latest === source) return undefined;
  if (stopped?.status !== "ready" && !(await repo.isAncestor(tip, latest))) return undefined;
  const own = new Set((await repo.changes(source, tip)).map(({ path }) => path));
  for (const { id } of await repo.commitsBetween(source, latest, { firstParent: true })) {
    if (await repo.isAncestor(tip, id)) return id;
    // A squash keeps the files and none of the commits.
    if (own.size > 0 && !(await repo.changes(tip, id, { renames: false })).some(({ path }) => own.has(path))) return id;
  }
  return undefined;
}

async function designEdits({ repo, state, blobs }: RunStore): Promise<Progress["notes"]> {
  const { ledger } = parseConfig(await blobs.get(state.config), "The run's config");
  const isDesign = matcher(ledger?.design ?? ["design/**"]);
  const changes = (await repo.changes(state.source, state.tip)).filter(({ path }) => isDesign(path));
  return changes.map(({ path, status }) => ({ kind: "design", text: `${path} was ${status}.` }));
}

async function readPart(id: string, repo: Repository, name?: string): Promise<Part> {
  const store = hasLog(repo, id) ? await RunStore.open(repo, id) : undefined;
  // A run that only shares the name is no part of the batch.
  if (!store?.hasStarted || !store.state.batch) return { name, repo };
  const progress = progressOf(store.state, store.report());
  const merge_commit = progress.merge_commit ?? (await mergedByOthers(store));
  if (!merge_commit) return { name, repo, store, progress };
  const notes = [...progress.notes, ...(await designEdits(store))];
  const merged = { status: "merged", stop: null, reason: null, next: null, merge_commit, notes } as const;
  return { name, repo, store, progress: { ...progress, ...merged } };
}

export async function partsOf(home: Repository, { id, repos }: Row): Promise<Part[]> {
  const parts: Part[] = [];
  for (const { name, dir } of repos) parts.push(await readPart(id, await openRepository(dir), name));
  return [...parts, await readPart(id, home)];
}
