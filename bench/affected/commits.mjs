// Times `pawl check --affected` through the built CLI, with its default rules, probes and sandbox.
//
// `pawl hook baseline` takes the oldest parent's baseline, which is the only whole run that the method needs. The commits
// then follow oldest first, so each check finds its parent's results where the check before it left them. Whatever it
// still has to run on the parent counts in its time, and shows in the row's `steps`.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import readline from "node:readline";
import { text } from "node:stream/consumers";
import { git } from "../applications/clone.mjs";
import { checkOut, commitChain, config, job, keep, note, repo, rowsOf, stopwatch } from "./job.mjs";

const configFile = keep("pawl.yaml", JSON.stringify(config));

/** Judges the working tree. `steps` has what Pawl said meanwhile, each line with its second. */
async function check(base, label) {
  const args = [job.cli, "check", "--affected", "--base", base, "--config", configFile];
  const cost = stopwatch();
  const child = spawn(process.execPath, [...args, "--json"], { cwd: repo, stdio: ["ignore", "pipe", "pipe"] });
  const [started, steps] = [performance.now(), []];
  readline.createInterface({ input: child.stderr }).on("line", (line) => {
    steps.push(`${((performance.now() - started) / 1000).toFixed(1)} ${line}`);
  });
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  const spent = cost();
  const file = keep(`verdicts/${label}.json`, printed);
  if (status !== 0 && status !== 1) throw new Error(`Pawl gave no verdict: see ${file}\n${steps.join("\n")}`);
  const { passed, findings, tests, selection } = JSON.parse(printed);
  const blocks = [...new Set(findings.filter(({ severity }) => severity === "block").map(({ rule }) => rule))];
  return { ...spent, passed, blocks, tests: tests.head, ...selection, steps, verdict: file };
}

/** What the start of an agent's conversation does in the background. */
function takeBaseline() {
  const conversation = randomUUID();
  const event = { session_id: conversation, cwd: repo, hook_event_name: "SessionStart", source: "startup" };
  const hook = (args, options) =>
    execFileSync(process.execPath, [job.cli, "--config", configFile, "hook", ...args], { cwd: repo, ...options });
  const cost = stopwatch();
  hook(["start"], { input: JSON.stringify(event), env: { ...process.env, PAWL_BACKGROUND: "off" } });
  hook(["baseline", conversation]);
  return cost();
}

const chain = commitChain();
if (rowsOf("baseline").length === 0) {
  checkOut(chain[0]);
  note("baseline", takeBaseline());
}
for (const [at, head] of chain.slice(1).entries()) {
  const commit = head.slice(0, 7);
  if (rowsOf("commit").some((row) => row.commit === commit)) continue;
  checkOut(head);
  const files = git(repo, "diff", "--name-only", chain[at], head).split("\n").length;
  note("commit", { commit, files, ...(await check(chain[at], commit)) });
}
