import fs from "node:fs";
import path from "node:path";
import { scratchDir } from "../../../testing/scratch";
import { type AgentCall, type AgentConfig, callAgent, type Harness, loadHarnesses, type Usage } from "../src";

/** Calls an agent in an empty folder, and collects what it streams. */
export async function call(agent: AgentConfig, more: Partial<AgentCall> = {}, plugins: Harness[] = []) {
  const root = scratchDir();
  const cwd = more.cwd ?? path.join(root, "work");
  fs.mkdirSync(cwd, { recursive: true });
  const builtIn = await loadHarnesses([], { baseDir: root });
  const usage: Usage[] = [];
  const activity: string[] = [];
  const result = await callAgent({
    harnesses: new Map([...builtIn, ...plugins.map((plugin) => [plugin.name, plugin] as const)]),
    agent,
    role: "coder",
    prompt: "Do the work.",
    cwd,
    env: { PATH: process.env.PATH, HOME: root },
    scratchDir: path.join(root, "scratch"),
    ...more,
    onUsage(delta) {
      usage.push(delta);
      more.onUsage?.(delta);
    },
    onActivity(text) {
      activity.push(text);
      more.onActivity?.(text);
    },
  });
  const sum = (field: keyof Usage) => usage.reduce((total, delta) => total + (delta[field] ?? 0), 0);
  const read = (name: string) => fs.readFileSync(path.join(cwd, name), "utf8");
  return { ...result, usage, activity, sum, read, cwd, root };
}
