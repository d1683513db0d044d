import fs from "node:fs";
import path from "node:path";
import type { Allowances } from "@pawl/floor";
import type { Repository } from "@pawl/git";
import { shellQuote, withLock } from "@pawl/process/internal";
import { z } from "zod";
import { badInput } from "../errors";
import { openRepository } from "../input/repository";
import { allowancesOf, type RepoOptions, type Tuning } from "../runs/options";
import { pawlDir } from "../store/places";
import { replaceFile } from "../store/replace-file";

const recordedSchema = z.object({
  flag: z.enum(["--allow-test-change", "--allow"]),
  value: z.string().min(1),
  reason: z.string(),
  branch: z.string(),
  time: z.iso.datetime(),
});
const storeSchema = z.object({ version: z.literal(1), allowances: z.array(recordedSchema) });
const LONGEST_REASON = 1000;

/** An allowance that holds without a flag: from `pawl allow` on a `branch`, or from a trailer of a `commit`. */
export interface StandingAllowance {
  flag: "--allow-test-change" | "--allow";
  value: string;
  reason: string;
  branch?: string;
  time?: string;
  commit?: string;
}

export interface AllowOptions extends RepoOptions, Pick<Tuning, "allowTestChange" | "allow"> {
  reason: string;
}

/** What now holds on the current branch. */
export interface AllowReport {
  branch: string;
  allowances: StandingAllowance[];
}

function storeFile(repo: Repository): string {
  return path.join(pawlDir(repo), "allowances.json");
}

function readStore(repo: Repository): StandingAllowance[] {
  const file = storeFile(repo);
  if (!fs.existsSync(file)) return [];
  try {
    return storeSchema.parse(JSON.parse(fs.readFileSync(file, "utf8"))).allowances;
  } catch {
    throw badInput(
      `${file} is damaged, or from a newer Pawl. Upgrade Pawl, or delete the file and run \`pawl allow\` again.`,
    );
  }
}

export function recordedFor(repo: Repository, branch: string | undefined): StandingAllowance[] {
  return branch === undefined ? [] : readStore(repo).filter((entry) => entry.branch === branch);
}

export function withStanding(given: Allowances, standing: readonly StandingAllowance[]): Allowances {
  const values = (flag: string): string[] => standing.filter((one) => one.flag === flag).map(({ value }) => value);
  return allowancesOf({
    allowTestChange: [...given.test_changes, ...values("--allow-test-change")],
    allow: [...given.rules, ...values("--allow")],
  });
}

export function describeAllowance({ flag, value, reason, branch, time = "", commit = "" }: StandingAllowance): string {
  const source = branch ? `on ${branch} since ${time.slice(0, 10)}` : `by commit ${commit.slice(0, 7)}`;
  return `Allowed ${source}: ${flag} ${shellQuote(value)} (${reason})`;
}

function entriesOf(flags: Tuning): Pick<StandingAllowance, "flag" | "value">[] {
  const { test_changes, rules } = allowancesOf(flags);
  return [
    ...test_changes.map((value) => ({ flag: "--allow-test-change" as const, value })),
    ...rules.map((value) => ({ flag: "--allow" as const, value })),
  ];
}

function without(entries: StandingAllowance[], named: ReturnType<typeof entriesOf>): StandingAllowance[] {
  return entries.filter((entry) => !named.some(({ flag, value }) => flag === entry.flag && value === entry.value));
}

async function openBranch(options: RepoOptions): Promise<{ repo: Repository; branch: string }> {
  const repo = await openRepository(options.repo);
  const branch = await repo.currentBranch();
  if (branch !== undefined) return { repo, branch };
  throw badInput(
    "HEAD is detached, and allowances are kept by branch. Switch to one, or give the flags to `pawl check`.",
  );
}

async function update(
  options: RepoOptions,
  change: (old: StandingAllowance[], branch: string) => StandingAllowance[],
): Promise<AllowReport> {
  const { repo, branch } = await openBranch(options);
  fs.mkdirSync(pawlDir(repo), { recursive: true, mode: 0o700 });
  return withLock(`${storeFile(repo)}.lock`, async () => {
    const allowances = change(recordedFor(repo, branch), branch);
    const others = readStore(repo).filter((entry) => entry.branch !== branch);
    replaceFile(
      storeFile(repo),
      `${JSON.stringify({ version: 1, allowances: [...others, ...allowances] }, null, 2)}\n`,
    );
    return { branch, allowances };
  });
}

/** Records changes that the owner means to make on the current branch. `check` and the hooks read them; runs do not. */
export async function allow(options: AllowOptions): Promise<AllowReport> {
  const named = entriesOf(options);
  const reason = options.reason?.trim();
  if (named.length === 0)
    throw badInput("Name what to allow with --allow-test-change or --allow. Each blocking finding prints its flag.");
  if (!reason) throw badInput('Say why with --reason, such as --reason "prices now round up".');
  if (reason.length > LONGEST_REASON)
    throw badInput(`--reason is longer than ${LONGEST_REASON} characters. Shorten it.`);
  const time = new Date().toISOString();
  return update(options, (old, branch) => [
    ...without(old, named),
    ...named.map((entry) => ({ ...entry, reason, branch, time })),
  ]);
}

export async function listAllowances(options: RepoOptions = {}): Promise<AllowReport> {
  const { repo, branch } = await openBranch(options);
  return { branch, allowances: recordedFor(repo, branch) };
}

/** Takes back the allowances named, or all of the current branch. */
export async function clearAllowances(options: Omit<AllowOptions, "reason"> = {}): Promise<AllowReport> {
  const named = entriesOf(options);
  return update(options, (old, branch) => {
    const unknown = named.find((entry) => without(old, [entry]).length === old.length);
    if (unknown)
      throw badInput(
        `${unknown.flag} ${shellQuote(unknown.value)} is not recorded on ${branch}. \`pawl allow --list\` shows what is.`,
      );
    return named.length === 0 ? [] : without(old, named);
  });
}
