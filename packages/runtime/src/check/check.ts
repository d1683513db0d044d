import path from "node:path";
import type { Description, Floor, JudgeRequest, Verdict } from "@pawl/floor";
import type { Repository } from "@pawl/git";
import { z } from "zod";
import { type Confirm, confirmDetected } from "../config/detect";
import { hasHiddenChecks } from "../config/load";
import { chooseSandbox } from "../config/sandbox";
import { parseInput } from "../errors";
import { openRepository } from "../input/repository";
import { allowancesOf, type RepoOptions, type Tuning } from "../runs/options";
import { openWorkbench } from "../session/workbench";
import { configFor } from "./config";
import { findRange } from "./range";

export interface CheckOptions extends RepoOptions, Pick<Tuning, "allowTestChange" | "allow" | "fileScopeSlack"> {
  /** Default: the repository's default branch. */
  base?: string;
  /** Default: the working tree, with its uncommitted and untracked files. */
  head?: string;
  /** Globs of the files that may change. Default: any. */
  scope?: string[];
  /** Suppressions without a reason, and lint rules turned off, block instead of warn. */
  strict?: boolean;
  /** A config file to use in place of the base's pawl.yaml. */
  config?: string;
  /** Asked once whether commands that Pawl detected may run. Without it they do. */
  confirm?: Confirm;
  onNotice?: (text: string) => void;
  signal?: AbortSignal;
}

export type CheckReport = Verdict;
export type CheckPreview = Description & { base: string; head: string };

const glob = z
  .string()
  .max(4096)
  .refine((text) => text.trim() !== "", "is empty; ** stands for any file")
  .refine(
    (text) => !text.startsWith("/") && !text.split("/").includes(".."),
    "must name files from the top of the repository",
  );
const optionsSchema = z.object({ scope: z.array(glob).optional(), fileScopeSlack: z.int().min(0).default(0) });

interface Opened {
  repo: Repository;
  floor: Floor;
  request: JudgeRequest;
  caveat: string | undefined;
}

async function withChange<T>(options: CheckOptions, work: (opened: Opened) => Promise<T>): Promise<T> {
  const { scope, fileScopeSlack } = parseInput(optionsSchema, options, "The options are not valid");
  const { strict, signal, onNotice } = options;
  const allowances = allowancesOf(options);
  const repo = await openRepository(options.repo);
  const range = await findRange(repo, options);
  const { config, notice, caveat } = await configFor(repo, range, options);
  onNotice?.(notice);
  await confirmDetected(repo, range.base, config, options.confirm);
  const sandbox = await chooseSandbox(config);
  const hidden = options.config && hasHiddenChecks(config) ? [path.resolve(options.config)] : [];
  const { workspace, floor, close } = await openWorkbench({ repo, config, sandbox: sandbox.isOn, hidden, onNotice });
  try {
    const head = options.head === undefined ? await workspace.repo.snapshotWorkingTree() : range.tip;
    const limits = scope?.length ? { scope: { globs: scope, slack: fileScopeSlack } } : {};
    const request = { base: range.base, head, allowances, strict, signal, ...limits };
    return await work({ repo, floor, request, caveat });
  } finally {
    await close({ keep: true });
  }
}

/** Holds the change from the merge base of two refs to the head against the floor. It calls no model. */
export function check(options: CheckOptions = {}): Promise<CheckReport> {
  return withChange(options, async ({ floor, request, caveat }) => {
    const verdict = await floor.judge(request);
    return { ...verdict, not_checked: [...verdict.not_checked, ...(caveat ? [caveat] : [])] };
  });
}

/** What `check` would run, without running it. */
export function previewCheck(options: CheckOptions = {}): Promise<CheckPreview> {
  return withChange({ ...options, confirm: undefined }, async ({ floor, request }) => ({
    base: request.base,
    head: request.head,
    ...(await floor.describe(request)),
  }));
}
