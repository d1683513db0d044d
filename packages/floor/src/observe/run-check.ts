import fs from "node:fs/promises";
import path from "node:path";
import type { Check } from "../config/config";
import { filesUnder } from "../config/paths";
import type { TestSelection, TraceRequest } from "../contract/trace";
import { statOf, textOf } from "../files/file-walk";
import { sha256 } from "../files/sha256";
import type { BuiltInTool } from "../registry/built-in-toolchain";
import type { Toolchains } from "../registry/toolchains";
import { readEvents } from "../reports/events";
import { readJunit } from "../reports/junit";
import { emptyObservation, type Observation } from "../reports/observation";
import { readSarif } from "../reports/sarif";
import { readTap } from "../reports/tap";
import type { Mask } from "../secrets/mask";
import type { Checkout } from "../workspace/checkout";
import type { Workspace } from "../workspace/workspace";
import { chainOf, readSteps, recorded } from "./chain";
import { collect, type Place, portable } from "./collect";
import { installHooks, type ToolOutput, toolOutputs } from "./install-hooks";
import { placeByClassName } from "./place-by-class";
import { freshFiles, stampFiles } from "./report-files";
import { addTrace, withTraceHooks } from "./take-trace";

const OUTPUT_CHARACTERS = 4000;
const READERS = { junit: readJunit, tap: readTap, sarif: readSarif };

function toolsFor({ kind, format, steps }: Check, files: readonly string[], toolchains: Toolchains): BuiltInTool[] {
  const helpers = toolchains.parts("helpers").flatMap((helpersFor) => helpersFor(kind, files));
  if (kind === "exit" || format) return helpers;
  const { runners, linters } = toolchains;
  return [...(kind === "test" ? runners : []), ...(kind === "lint" || steps ? linters : []), ...helpers];
}

/** The report files that the check names, or else those that one of `tools` writes by itself here. */
function reportsOf(
  check: Check,
  tools: readonly BuiltInTool[],
  files: readonly string[],
): { globs: string[]; writer?: BuiltInTool } {
  if (check.report) return { globs: [check.report] };
  const own = filesUnder(check.cwd, files);
  return (
    tools.map((writer) => ({ writer, globs: writer.reports?.(own) ?? [] })).find(({ globs }) => globs.length > 0) ?? {
      globs: [],
    }
  );
}

/** Leaves what the rules need to compare two trees, and nothing that says what the check asks. */
function concealed(observation: Observation): Observation {
  const hash = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 12);
  return {
    ...observation,
    output: "",
    unseen: observation.unseen.map(({ place }) => ({ place, reason: "An old failure hides results there." })),
    faults: observation.faults.map(() => "Its report is missing or cannot be read."),
    tests: observation.tests.map(({ file, suite, title, status }) => ({
      suite: [],
      title: hash([file, suite, title]),
      status,
    })),
    errors: observation.errors.map(({ file }) => ({ file: hash([file]), detail: "" })),
    diagnostics: observation.diagnostics.map(({ file, rule }) => ({
      tool: "hidden",
      rule: hash([file, rule]),
      message: "",
    })),
  };
}

async function collectFromTools(outputs: ToolOutput[], place: Place, observation: Observation): Promise<void> {
  for (const output of outputs) {
    const { name, read = readEvents } = output.tool;
    observation.tools.push(name);
    if (!output.finished) observation.faults.push(`The report of ${name} is cut short.`);
    await collect(
      { label: `of ${name}`, file: output.file, place: { ...place, cwd: output.cwd ?? place.cwd }, read },
      observation,
    );
  }
}

/** Tells the hooks in `dir` what is wanted of them beyond results. */
async function writeRequests(
  dir: string,
  root: string,
  { only, leaveOut, focus, files, workspace }: CheckContext,
): Promise<void> {
  const write = (
    name: string,
    request: TestSelection | TraceRequest | { root: string; files: readonly string[] },
  ): Promise<void> => fs.writeFile(path.join(dir, name), JSON.stringify(request));
  if (only) await write("only.json", { root, ...only });
  if (leaveOut) await write("leave-out.json", { root, files: leaveOut });
  if (focus)
    await write("trace.json", { root, focus: [...focus], files: files.filter(workspace.plugins.toolchains.isCode) });
}

/** The code under judgement can write to `dir`, so only the files that Pawl named count. */
async function leftOut(dir: string, asked?: readonly string[]): Promise<string[] | undefined> {
  if (!asked) return undefined;
  const noted = new Set((await fs.readFile(path.join(dir, "left-out"), "utf8").catch(() => "")).split("\0"));
  return asked.filter((file) => noted.has(file));
}

function wasIsolated(dir: string, tools: readonly string[], toolchains: Toolchains): true | undefined {
  const canIsolate = tools.length > 0 && tools.every((name) => toolchains.tool(name)?.isolatesFiles);
  return (canIsolate && !statOf(path.join(dir, "not-isolated"))) || undefined;
}

interface CheckContext {
  /** The tracked files of the checkout. */
  files: readonly string[];
  workspace: Pick<Workspace, "repo" | "plugins">;
  mask: Mask;
  signal?: AbortSignal;
  onStarted?: () => void;
  /** Asks the runners to leave out all other tests. */
  only?: Omit<TestSelection, "root">;
  /** Asks the tools to leave out these files. */
  leaveOut?: readonly string[];
  /** Asks for a trace, with the functions and lines of these files. With none, it serves to select tests. */
  focus?: readonly string[];
}

/** Runs one check in a checkout, and reads what it reported. */
export async function runCheck(
  checkout: Omit<Checkout, "sandbox" | "snapshot" | "withheld">,
  check: Check,
  context: CheckContext,
): Promise<Observation> {
  const { files, workspace, mask, signal, onStarted, focus } = context;
  const { toolchains } = workspace.plugins;
  const usersRoot = workspace.repo.origin.root;
  const observation = emptyObservation(check.name);
  const root = checkout.dir;
  const cwd = path.join(root, check.cwd);
  if (!(await fs.stat(cwd).catch(() => undefined))?.isDirectory())
    return { ...observation, output: `Its folder, ${check.cwd}, does not exist.` };

  const place = { root, seenRoot: checkout.seenDir, cwd };
  const dir = await fs.mkdtemp(path.join(checkout.scratchDir, "check-"));
  const tools = withTraceHooks(toolsFor(check, files, toolchains), focus);
  const { globs, writer } = reportsOf(check, tools, files);
  const reportFile = path.join(dir, `report.${{ junit: "xml", tap: "tap", sarif: "sarif" }[check.format ?? "junit"]}`);
  const places = { root: checkout.seenDir, usersRoot, cacheDir: checkout.cacheDir };
  const prelude = tools.length > 0 ? installHooks(dir, tools, places) : "";
  await writeRequests(dir, checkout.seenDir, context);
  const stamps = await stampFiles(cwd, globs, toolchains);
  const chain = check.steps
    ? await chainOf(check.run, toolchains, async (file) => textOf(path.join(cwd, file)))
    : undefined;
  const watcher = writer?.watch?.();
  const started = Date.now();
  const running = checkout.run({
    command: `${prelude}${chain ? recorded(chain, dir) : check.run}`,
    cwd: check.cwd,
    isHiddenCheck: check.hidden,
    // Runners that see CI neither watch nor write new snapshots.
    env: { PAWL_REPORT: reportFile, CI: checkout.env.CI || "true" },
    timeoutMs: check.timeout_secs * 1000,
    signal,
    onStdoutLine: watcher?.onLine,
    onStderrLine: watcher?.onLine,
  });
  onStarted?.();
  const result = await running;
  signal?.throwIfAborted();
  observation.timed_out = result.ended === "timeout";
  observation.exit_code = result.exitCode;
  observation.duration_ms = Date.now() - started;
  if (chain) observation.steps = readSteps(chain, dir);
  // Masked first, since the end of a token that was cut in two is not recognised.
  observation.output = mask.text(portable(result.output, place)).trim().slice(-OUTPUT_CHARACTERS);

  await collectFromTools(await toolOutputs(dir, tools), place, observation);
  const reports = check.format && !check.report ? [reportFile] : await freshFiles(cwd, globs, stamps, toolchains);
  if (check.report && reports.length === 0) observation.faults.push(`The command wrote no report at ${check.report}.`);
  if (reports.length > 0) observation.tools.push(writer?.name ?? check.format ?? "junit");
  for (const file of reports) {
    const name = file === reportFile ? "$PAWL_REPORT" : path.relative(root, file);
    const source = { label: `at ${name}`, file, place, read: READERS[check.format ?? "junit"] };
    placeByClassName((await collect(source, observation)).tests, files, name, toolchains);
  }
  if (reports.length > 0) watcher?.addTo(observation, check, { root, files, toolchains });
  const loaded = observation.foreign.filter((file) => files.includes(file));
  const linked = (): string[] =>
    toolchains.parts("checkout").flatMap(({ foreignPackages }) => foreignPackages?.(root, usersRoot, files) ?? []);
  observation.foreign = check.kind === "test" ? [...linked(), ...loaded] : [];
  observation.changed_files = await checkout.changedTrackedFiles();
  observation.left_out = await leftOut(dir, context.leaveOut);
  observation.isolated = wasIsolated(dir, observation.tools, toolchains);
  await addTrace(observation, checkout, check, { dir, focus, tools, signal });
  await fs.rm(dir, { recursive: true, force: true });
  return check.hidden ? concealed(observation) : observation;
}
