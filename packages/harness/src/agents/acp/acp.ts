import { defineHarness, type HarnessOutcome } from "../../contract/harness";

/** Any agent that speaks the Agent Client Protocol on stdio. */
export const acp = defineHarness({
  apiVersion: 1,
  name: "acp",
  needsRun: true,
  async run(call): Promise<HarnessOutcome> {
    // The SDK is large, and few runs need it.
    const { converse } = await import("./conversation");
    return converse(call);
  },
});
