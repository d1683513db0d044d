import { type AgentConfig, callAgent, loadHarnesses } from "@pawl/harness";
import { expect, test } from "vitest";
import { inOrder, lacksAgent, startMockModel } from "../../../testing/agents/mock-model";
import { ScratchRepo } from "../../../testing/scratch";
import { lacks } from "../../../testing/tools";
import { chunk, intentWith, planOf, world } from "./world";

const target = { id: "VT-TAX", file: "test/tax.test.js", requirement_ids: ["AC-001"] };
const USES = [
  { tool: "record_plan_verification_target", input: { ...target, file: "src/tax.js" } },
  { tool: "record_plan_verification_target", input: target },
  { tool: "record_plan_chunk", input: chunk("tax", { verification_target_ids: ["VT-TAX"] }) },
  { tool: "finalize_plan", input: {} },
];

async function planWith(agent: AgentConfig, env: Record<string, string | undefined>, sandboxed = false) {
  const { plan, dir, storeDir } = world({ intent: intentWith(1) });
  const harnesses = await loadHarnesses([], { baseDir: dir });
  const cwd = new ScratchRepo({ "README.md": "A shop.\n" }).dir;
  const scratchDir = `${dir}/${"deep/".repeat(30)}scratch`;
  const sandbox = sandboxed ? { writable: [], hidden: [storeDir] } : undefined;
  let calls = 0;
  const result = await plan(() => undefined, {
    async call({ tools, ...call }) {
      calls++;
      return callAgent({ ...call, tools: await tools(scratchDir), harnesses, agent, cwd, env, scratchDir, sandbox });
    },
  });
  expect(planOf(result).chunks).toMatchObject([{ id: "tax", verification_targets: [target] }]);
  expect(calls).toBe(1);
}

for (const harness of ["claude", "codex"] as const) {
  test.skipIf(lacksAgent(harness))(
    `the real ${harness} CLI records a plan over MCP, and is shown a refusal`,
    async () => {
      const model = await startMockModel(inOrder(...USES, { answer: {} }));
      await planWith({ harness }, model.env);
      expect(model.turns[1].results[0]).toContain("must be bound to one test file");
    },
  );
}

test.skipIf(lacks("bwrap --ro-bind / / --unshare-pid true"))("$PAWL_TOOL works inside the sandbox", async () => {
  const run = USES.map(({ tool, input }) => `echo '${JSON.stringify(input)}' | "$PAWL_TOOL" ${tool}`).join("; ");
  await planWith({ harness: "command", run }, { PATH: process.env.PATH }, true);
});
