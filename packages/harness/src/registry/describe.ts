import { type Environment, findProgram, runCommand } from "@pawl/process";
import { BUILT_IN } from "../agents/built-in";
import { agentCommand, agentEnvironment } from "../call/launch";
import type { AgentConfig } from "../contract/agent-config";
import type { Billing } from "../contract/harness";
import { messageOf } from "./harness-error";
import type { Harnesses } from "./load";
import { agentProblems } from "./problems";

export interface AgentDescription {
  /** What would stop the agent from starting. */
  problems: string[];
  /** Absent for a harness that has no CLI of its own. */
  version?: string;
  /** Absent if the harness cannot tell. It holds no secret. */
  billing?: Billing;
}

const VERSION_TIMEOUT_MS = 30_000;

/** The names of the built-in harnesses whose CLI is on PATH, the preferred one first. It starts no program. */
export function installedHarnesses(env: Environment): string[] {
  return BUILT_IN.filter(({ program }) => program && findProgram(program, env)).map(({ name }) => name);
}

/** Asks the agent's CLI for its version, and says whose account a call would charge. It calls no model. */
export async function describeAgent(
  agent: AgentConfig,
  harnesses: Harnesses,
  { env, cwd, signal }: { env: Environment; cwd: string; signal?: AbortSignal },
): Promise<AgentDescription> {
  const problems = await agentProblems({ ...agent, fallback: undefined }, harnesses, env);
  const harness = harnesses.get(agent.harness);
  if (!harness || problems.length > 0) return { problems };
  const own = { ...agentEnvironment(agent, env), PAWL_MODEL: agent.model };
  let billing: Billing | undefined;
  try {
    billing = harness.billing?.(own);
  } catch (error) {
    problems.push(`The harness "${harness.name}" threw an error: ${messageOf(error)}`);
  }
  if (harness.program === undefined) return { problems, billing };

  const command = agentCommand(agent, harness, ["--version"]);
  const { exitCode, stdout, output } = await runCommand({
    command,
    cwd,
    env: own,
    signal,
    timeoutMs: VERSION_TIMEOUT_MS,
  });
  if (exitCode === 0) return { problems, billing, version: /\d+\.\d+[\w.+-]*/.exec(stdout || output)?.[0] };
  const lastLine = output.trim().split("\n").at(-1) || "it printed nothing";
  return {
    problems: [...problems, `\`${harness.program} --version\` failed (${lastLine}). Install it again.`],
    billing,
  };
}
