import type { Checkout, Workspace } from "@pawl/floor";
import { type AgentTools, callAgent, type Harnesses } from "@pawl/harness";
import type { Agents, Caller } from "./executor";

export function callerIn(checkout: Checkout, harnesses: Harnesses, tools?: AgentTools): Caller {
  return ({ call: _number, env, ...job }, listener) =>
    callAgent({
      ...job,
      ...listener,
      harnesses,
      tools,
      cwd: checkout.dir,
      scratchDir: checkout.scratchDir,
      sandbox: checkout.sandbox,
      env: { ...checkout.env, PAWL_CHUNK: undefined, PAWL_TIER: undefined, ...env },
    });
}

export function localAgents(workspace: Workspace, harnesses: Harnesses): Agents {
  return {
    at: ({ commit, head, hold }, work, signal) =>
      workspace.use(commit, (checkout) => work(callerIn(checkout, harnesses)), { signal, head, hold }),
    holds: () => workspace.holds,
    treeOf: async (hold) => workspace.held(hold)?.snapshot(),
    release: (hold) => workspace.release(hold),
  };
}
