import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { EventLog } from "../../packages/events/dist/index.js";

const { z } = createRequire(new URL("../../packages/events/", import.meta.url))("zod");

export const CLI = fileURLToPath(new URL("../../apps/cli/dist/pawl.js", import.meta.url));

const ASKS = `echo '{"questions": [{"id": "Q-1", "text": "Which rate?"}]}' > "$PAWL_OUTPUT"`;
const CONFIG = { sandbox: "off", checks: { build: "true" }, agents: { default: { harness: "command", run: ASKS } } };
const USAGE = { type: "usage_reported", call: 1, input_tokens: 10, output_tokens: 5, cost_usd: 0.0001 };

/** A real run, `long`, that waits for an answer, with its log filled up to `eventCount` with usage reports. */
export async function stageLongRun(dir, eventCount) {
  const repo = path.join(dir, "repo");
  const env = { ...process.env, XDG_STATE_HOME: path.join(dir, "state"), GIT_CONFIG_GLOBAL: path.join(dir, "git") };
  fs.mkdirSync(repo);
  fs.writeFileSync(env.GIT_CONFIG_GLOBAL, "[user]\nname = Bench\nemail = bench@localhost\n");
  fs.writeFileSync(path.join(repo, "pawl.yaml"), JSON.stringify(CONFIG));
  execFileSync("sh", ["-c", "git init -qb main && git add -A && git commit -qm Start"], { cwd: repo, env });
  const { status, stderr } = spawnSync(process.execPath, [CLI, "run", "Long", "--no-plan"], { cwd: repo, env });
  if (status !== 3) throw new Error(`The run did not stop at its question:\n${stderr}`);

  const logFile = path.join(repo, ".git/pawl/runs/long/events.jsonl");
  let count = 0;
  const log = await EventLog.open({ file: logFile, schema: z.looseObject({}), onRecord: () => count++ });
  while (count < eventCount) await log.transact(() => Array(Math.min(100, eventCount - count)).fill(USAGE));
  return { repo, env, logFile };
}
