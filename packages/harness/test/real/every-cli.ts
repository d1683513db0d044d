// The tests that every harness passes with its real CLI against the mock model.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { inOrder, REPLY_TOKENS, type Reply, startMockModel, type Turn } from "../../../../testing/agents/mock-model";
import { ScratchRepo, scratchDir, until } from "../../../../testing/scratch";
import { type AgentCall, type AgentConfig, conformanceCases, type Harness, type Scenario } from "../../src";
import { call } from "../calls";

const TOOLS_SERVER = fileURLToPath(new URL("../../../../testing/agents/echo-tools.mjs", import.meta.url));

function script(scenario: Scenario): Reply[] {
  if (scenario.act === "edit")
    return [{ write: scenario.file, content: scenario.content }, { answer: scenario.answer }];
  if (scenario.act === "hang") return [{ hang: true }];
  if (scenario.kind === "output_limit") return [{ text: '{"summary": "It is cut o', cutOff: true }];
  // The wording gives no hint, so only the CLI's structured fields can tell the kind.
  return [{ status: scenario.kind === "auth" ? 401 : 429, message: "No.", headers: { "retry-after-ms": "1" } }];
}

/** Calls a real CLI in a new repository. */
export async function callReal(
  agent: AgentConfig,
  reply: (turn: Turn) => Reply,
  more: Partial<AgentCall> = {},
  repo = new ScratchRepo({ "README.md": "A repository.\n" }),
) {
  const model = await startMockModel(reply);
  const result = await call(agent, { cwd: repo.dir, timeoutMs: 150_000, ...more, env: { ...model.env, ...more.env } });
  return { ...result, model, repo };
}

export function testConformance(harness: Harness, agent: Omit<AgentConfig, "harness"> = {}) {
  const cases = conformanceCases(harness, async (scenario) => {
    const model = await startMockModel(inOrder(...script(scenario)));
    // Gemini's harness escapes at signs.
    return { agent, env: model.env, heard: () => model.turns[0]?.prompt.replaceAll("\\@", "@") };
  });
  for (const { name, run } of cases) test(name, run);
}

export function testPlanning(agent: AgentConfig, model: string) {
  test("a planner uses the chosen model and Pawl's tools, runs no command that writes, and is metered once", async () => {
    const facts = path.join(scratchDir(), "facts $x {env:y}");
    const mcp = { name: "pawl", command: process.execPath, args: [TOOLS_SERVER], env: { FACTS_FILE: facts } };
    const result = await callReal(
      { ...agent, model },
      inOrder({ tool: "record_fact", input: { fact: "known" } }, { shell: "echo x > wrote" }, { text: "Recorded." }),
      { role: "planner", tools: { mcp, executable: "/bin/false", names: ["record_fact"] } },
    );
    expect(result, result.transcript).toMatchObject({ ended: "finished", text: "Recorded." });
    expect(result.model.turns[0].model).toBe(model.split("/").at(-1));
    expect(result.model.turns[1].results[0]).toContain("receipt-17");
    expect(fs.readFileSync(facts, "utf8")).toBe("known");
    expect(result.repo.git("status", "--short")).toBe("");
    expect(result.activity.filter((line) => line.includes("record_fact"))).toHaveLength(1);
    expect(result.sum("input_tokens")).toBe(3 * REPLY_TOKENS.input);
    expect(result.sum("output_tokens")).toBe(3 * REPLY_TOKENS.output);
  });
}

export function testBreaker(agent: AgentConfig) {
  test("usage arrives during the call, and a cancel ends a call whose model hangs", async () => {
    const stop = new AbortController();
    const seen = { tokens: 0, hung: false };
    const calling = callReal(
      agent,
      ({ results }) => {
        seen.hung = results.length > 0;
        return seen.hung ? { hang: true } : { shell: 'echo "$PAWL_ROLE" > role' };
      },
      { signal: stop.signal, onUsage: (delta) => (seen.tokens += delta.input_tokens + delta.output_tokens) },
    );
    await until(() => seen.hung && seen.tokens === REPLY_TOKENS.input + REPLY_TOKENS.output, "the first reply's usage");
    stop.abort();
    const result = await calling;
    expect(result.ended).toBe("cancelled");
    expect(result.read("role")).toBe("coder\n");
  });
}
