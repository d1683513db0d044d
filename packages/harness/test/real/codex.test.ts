import { describe, expect, test } from "vitest";
import { inOrder, lacksAgent } from "../../../../testing/agents/mock-model";
import { codex } from "../../src/agents/codex";
import { callReal, testBreaker, testConformance, testPlanning } from "./every-cli";

const agent = { harness: "codex" };

describe.skipIf(lacksAgent("codex"))("Codex", () => {
  testConformance(codex);
  testPlanning(agent, "other-model");
  testBreaker(agent);

  test("a usage limit gives the time of its reset, and what was spent before it is counted and priced", async () => {
    const limit = {
      status: 429,
      message: "No.",
      error: { type: "usage_limit_reached", resets_at: 4e9 },
      headers: { "x-codex-primary-used-percent": "100", "x-codex-primary-reset-at": "4000000000" },
    };
    const result = await callReal({ ...agent, price: { input: 2, output: 10 } }, inOrder({ shell: "true" }, limit));
    expect(result.failure).toMatchObject({ kind: "rate_limit", retry_at: new Date(4e12).toISOString() });
    expect(result.usage).toEqual([{ input_tokens: 1000, output_tokens: 100, cost_usd: 0.003 }]);
  });

  test("its own sandbox keeps it from committing, and the edit is left for Pawl to commit", async () => {
    const result = await callReal(agent, inOrder({ shell: "echo a > a; git add a" }, { text: "Done." }));
    expect(result.ended).toBe("finished");
    expect(result.repo.git("status", "--short")).toBe("?? a");
  });

  test.each([
    [400, { code: "context_length_exceeded" }, "context_overflow"],
    [500, {}, "transport"],
  ])("status %d with %o is %s", async (status, error, kind) => {
    expect((await callReal(agent, () => ({ status, message: "No.", error }))).failure?.kind).toBe(kind);
  });
});
