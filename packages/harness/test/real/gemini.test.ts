import { describe, expect, test } from "vitest";
import { inOrder, lacksAgent } from "../../../../testing/agents/mock-model";
import { gemini } from "../../src/agents/gemini/gemini";
import { callReal, testBreaker, testConformance, testPlanning } from "./every-cli";

const agent = { harness: "gemini" };

describe.skipIf(lacksAgent("gemini"))("Gemini CLI", () => {
  testConformance(gemini);
  testPlanning(agent, "other-model");
  testBreaker(agent);

  test("a word with an at sign is not swapped for a file", async () => {
    const result = await callReal(agent, inOrder({ text: "Hello." }), { prompt: "Document the @README tag." });
    expect(result.model.turns[0].prompt).toContain("@README tag.");
    expect(result.model.turns[0].prompt).not.toContain("A repository.");
  });

  test("the folder that the harness sets up is one that the CLI would refuse", async () => {
    const result = await callReal(
      { ...agent, run: "env -u GEMINI_CLI_TRUST_WORKSPACE gemini" },
      inOrder({ text: "Hello." }),
    );
    expect(result.failure?.message).toMatch(/trusted/);
  });

  test("no login at all is an auth failure", async () => {
    const result = await callReal(agent, inOrder({ text: "Hello." }), { env: { GEMINI_API_KEY: undefined } });
    expect(result.failure?.kind).toBe("auth");
  });
});
