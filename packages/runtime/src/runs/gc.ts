import fs from "node:fs";
import path from "node:path";
import { stateDirOf } from "@pawl/floor/internal";
import type { Repository } from "@pawl/git";
import { lockHolder, tryLock } from "@pawl/process/internal";
import { faultOf } from "../errors";
import { openRepository } from "../input/repository";
import { equip } from "../session/equipment";
import { endStrays, openWorkbench } from "../session/workbench";
import { cacheDir, ownerLock, slugsOf, workspaceDir } from "../store/places";
import { claimIdlePlanStores } from "../store/plan-stores";
import { RunStore, requireRun } from "../store/run-store";
import { isBranchOfRun } from "./claim";
import type { RepoOptions } from "./options";
import { frozenConfig } from "./resume";

export interface GcOptions extends RepoOptions {
  /** Default: every run, and the checkouts and cache of `pawl check`. */
  slugs?: string[];
  /** Also removes work that has not landed: its branches, its checkouts and its log. */
  force?: boolean;
  dryRun?: boolean;
}

export interface GcReport {
  removed: { kind: "checkouts" | "branch" | "log" | "cache"; name: string }[];
  kept: { name: string; reason: string }[];
  processes_ended: number;
}

class Collector {
  readonly report: GcReport = { removed: [], kept: [], processes_ended: 0 };
  readonly #repo: Repository;
  readonly #options: GcOptions;

  constructor(repo: Repository, options: GcOptions) {
    this.#repo = repo;
    this.#options = options;
  }

  #removeFolder(kind: GcReport["removed"][number]["kind"], dir: string): void {
    if (!fs.existsSync(dir)) return;
    if (!this.#options.dryRun) fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    this.report.removed.push({ kind, name: dir });
  }

  async #collectCheckouts(store: RunStore): Promise<void> {
    const dir = workspaceDir(this.#repo, store.state.start, (await store.options()).workdir);
    if (!fs.existsSync(dir)) return;
    if (!this.#options.force && [...store.state.effects.values()].some(({ start }) => start.type === "coder_started")) {
      this.report.kept.push({
        name: dir,
        reason: `It holds work that is on no branch yet. \`pawl cancel ${store.slug}\` puts it on one.`,
      });
      return;
    }
    if (!this.#options.dryRun) {
      // Through the workspace, so that `teardown` runs.
      const { config, sandbox } = await equip({ ...(await frozenConfig(store)), plugins: [] }, this.#repo.root, []);
      const { workspace, close } = await openWorkbench({ repo: this.#repo, config, sandbox: sandbox.isOn, dir });
      for (const hold of workspace.holds) await workspace.release(hold);
      await close();
    }
    this.report.removed.push({ kind: "checkouts", name: dir });
  }

  async #collectBranches({ state, slug }: RunStore): Promise<void> {
    const tips = await this.#repo.branches();
    const source = tips.get(state.start.source_branch);
    const unwanted = new Map<string, string>();
    for (const [branch, commit] of tips) {
      if (!isBranchOfRun(branch, slug)) continue;
      const hasLanded =
        state.landed !== undefined && source !== undefined && (await this.#repo.isAncestor(commit, source));
      if (hasLanded || this.#options.force) unwanted.set(branch, commit);
      else this.report.kept.push({ name: branch, reason: `It is not part of ${state.start.source_branch}.` });
    }
    const deleted = this.#options.dryRun ? [...unwanted.keys()] : await this.#repo.deleteBranches(unwanted);
    for (const name of unwanted.keys()) {
      if (deleted.includes(name)) this.report.removed.push({ kind: "branch", name });
      else this.report.kept.push({ name, reason: "It is checked out." });
    }
  }

  async collectRun(slug: string): Promise<void> {
    const lock = tryLock(ownerLock(this.#repo, slug));
    if (!lock) {
      this.report.kept.push({ name: slug, reason: "It is running." });
      return;
    }
    try {
      const store = await RunStore.open(this.#repo, slug);
      await this.#collectCheckouts(store);
      await this.#collectBranches(store);
      if (this.#options.force && !store.state.landed) this.#removeFolder("log", store.dir);
    } catch (error) {
      this.report.kept.push({ name: slug, reason: faultOf(error).message });
    } finally {
      lock.release();
    }
  }

  collectPlanning(): void {
    for (const store of claimIdlePlanStores(this.#repo)) {
      if (this.#options.force) this.#removeFolder("log", store.dir);
      else this.report.kept.push({ name: store.dir, reason: "It holds what an unfinished `pawl plan` recorded." });
      store.release();
    }
  }

  collectChecks(): void {
    const checks = path.join(stateDirOf(this.#repo), "checks");
    for (const name of fs.existsSync(checks) ? fs.readdirSync(checks).filter((entry) => /^\d+$/.test(entry)) : []) {
      const lock = tryLock(path.join(checks, `${name}.lock`));
      if (lock) this.#removeFolder("checkouts", path.join(checks, name));
      lock?.release();
    }
    if (!slugsOf(this.#repo).some((slug) => lockHolder(ownerLock(this.#repo, slug))))
      this.#removeFolder("cache", cacheDir(this.#repo));
  }
}

/** Removes what Pawl no longer needs. Work that has not landed stays unless `force` is set. */
export async function gc(options: GcOptions = {}): Promise<GcReport> {
  const repo = await openRepository(options.repo);
  const named = options.slugs ?? [];
  for (const slug of named) requireRun(repo, slug);
  const collector = new Collector(repo, options);
  if (!options.dryRun) collector.report.processes_ended = await endStrays();
  for (const slug of named.length > 0 ? named : slugsOf(repo)) await collector.collectRun(slug);
  if (named.length === 0) {
    collector.collectPlanning();
    collector.collectChecks();
  }
  return collector.report;
}
