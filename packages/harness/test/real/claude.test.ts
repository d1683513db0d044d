import { describe, expect, test } from "vitest";
import { inOrder, lacksAgent } from "../../../../testing/agents/mock-model";
import { ScratchRepo } from "../../../../testing/scratch";
import { claude } from "../../src/agents/claude/claude";
import { callReal, testBreaker, testConformance, testPlanning } from "./every-cli";

const agent = { harness: "claude" };

describe.skipIf(lacksAgent("claude"))("Claude Code", () => {
  testConformance(claude);
  testPlanning(agent, "claude-mock-model");
  testBreaker(agent);

  test("a subscription's limit gives the time of its reset, and what was spent before it counts", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": "4000000000",
    };
    const result = await callReal(agent, inOrder({ shell: "true" }, { status: 429, message: "No.", headers }), {
      env: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "mock-token" },
    });
    expect(result.failure).toMatchObject({ kind: "rate_limit", retry_at: new Date(4e12).toISOString() });
    expect(result.sum("input_tokens")).toBe(1000);
    expect(result.sum("cost_usd")).toBeGreaterThan(0);
  });

  test("a refused key is not retried ten times", async () => {
    const result = await callReal(agent, () => ({ status: 401, message: "No." }), {
      env: { CLAUDE_CODE_MAX_RETRIES: undefined },
    });
    expect(result.failure?.kind).toBe("auth");
    expect(result.model.turns.length).toBeLessThan(6);
  });

  test("no login at all is an auth failure", async () => {
    const result = await callReal(agent, () => ({ text: "Hello." }), { env: { ANTHROPIC_API_KEY: undefined } });
    expect(result.failure?.kind).toBe("auth");
  });

  test.each([
    [400, "prompt is too long: 300000 tokens > 200000 maximum", "context_overflow"],
    [500, "No.", "transport"],
  ])("status %d, %s, is %s", async (status, message, kind) => {
    expect((await callReal(agent, () => ({ status, message }))).failure?.kind).toBe(kind);
  });

  test("it stops by itself at the budget, and reports a cost that trips the breaker", async () => {
    const result = await callReal(agent, () => ({ shell: "true" }), { budgetUsd: 0.01 });
    expect(result.ended).toBe("failed");
    expect(result.sum("cost_usd")).toBeGreaterThanOrEqual(0.01);
  });

  test("a reviewer can run git diff, and its answer is held to a schema as zod writes it", async () => {
    const answerSchema = {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      properties: { verdict: { enum: ["pass"] } },
    };
    const replies = inOrder({ shell: "git show" }, { answer: { verdict: "odd" } }, { answer: { verdict: "pass" } });
    const result = await callReal(agent, replies, { role: "reviewer", answerSchema });
    expect(result.answer).toEqual({ verdict: "pass" });
    expect(result.model.turns[1].results[0]).toContain("+A repository.");
  });

  test("settings that refuse every edit are a tool_policy failure", async () => {
    const repo = new ScratchRepo({
      ".claude/settings.json": JSON.stringify({ permissions: { ask: ["Edit", "Write"] } }),
    });
    const result = await callReal(agent, inOrder({ write: "a", content: "a" }, { text: "I may not." }), {}, repo);
    expect(result.failure?.kind).toBe("tool_policy");
  });
});
