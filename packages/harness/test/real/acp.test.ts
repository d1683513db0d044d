import { describe } from "vitest";
import { lacksAgent } from "../../../../testing/agents/mock-model";
import { acp } from "../../src/agents/acp/acp";
import { testConformance, testPlanning } from "./every-cli";

describe.skipIf(lacksAgent("gemini"))("Gemini CLI over ACP", () => {
  const agent = { harness: "acp", run: "gemini --acp", env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } };
  testConformance(acp, agent);
  testPlanning(agent, "other-model");
});
