import { describe, expect, test } from "vitest";
import { lacksAgent } from "../../../../testing/agents/mock-model";
import { opencode } from "../../src/agents/opencode";
import { callReal, testBreaker, testConformance, testPlanning } from "./every-cli";

const agent = { harness: "opencode" };

describe.skipIf(lacksAgent("opencode"))("OpenCode", () => {
  testConformance(opencode);
  testPlanning(agent, "mock/other-model");
  testBreaker(agent);

  test("a usage limit that it would wait out in silence ends the call", async () => {
    const limit = { status: 429, message: "The usage limit has been reached", headers: { "retry-after": "9000" } };
    expect((await callReal(agent, () => limit)).failure?.kind).toBe("rate_limit");
  });
});
