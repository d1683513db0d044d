import { describe, expect, test } from "vitest";
import { inOrder, lacksAgent } from "../../../../testing/agents/mock-model";
import { acp } from "../../src/agents/acp/acp";
import { callReal, testConformance, testPlanning } from "./every-cli";

describe.skipIf(lacksAgent("gemini"))("Gemini CLI over ACP", () => {
  const agent = { harness: "acp", run: "gemini --acp", env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } };
  testConformance(acp, agent);
  testPlanning(agent, "other-model");
});

describe.skipIf(lacksAgent("opencode"))("OpenCode over ACP", () => {
  test("a coder uses the model chosen through a session option, runs a command, and is metered", async () => {
    const agent = { harness: "acp", run: "opencode acp", model: "mock/other-model" };
    const result = await callReal(agent, inOrder({ shell: "echo ran > a" }, { answer: { summary: "Done." } }));
    expect(result, result.transcript).toMatchObject({ ended: "finished", answer: { summary: "Done." } });
    expect(result.read("a")).toBe("ran\n");
    expect(result.model.turns[0].model).toBe("other-model");
    expect(result.sum("input_tokens")).toBeGreaterThan(0);
  });
});
