import { z } from "zod";

// No argument or variable can hold a NUL.
const text = z.string().regex(/^[^\0]*$/, "must not contain a NUL character");
const word = text.regex(/\S/, "must not be blank");
const scalar = z.union([text, z.number(), z.boolean()]).transform(String);
const perMillion = z.number().nonnegative();

/** One entry under `agents` in pawl.yaml. */
export interface AgentConfig {
  harness: string;
  /** The shell command of `command` and `acp`. For another harness it replaces the CLI's name: `npx codex`. */
  run?: string;
  model?: string;
  /** Further arguments for the CLI. */
  args?: string[];
  /** Further variables. `$NAME` and `${NAME}` are read from Pawl's environment, and `$$` is a dollar sign. */
  env?: Record<string, string>;
  /** Further paths that the agent may write to inside the sandbox. */
  writable?: string[];
  /** US dollars per million tokens, for an agent that reports no cost. `cached_input` defaults to `input`. */
  price?: { input: number; output: number; cached_input?: number };
  /** The agent to use when this one meets a usage limit. */
  fallback?: AgentConfig;
}

export const agentConfigSchema: z.ZodType<AgentConfig> = z.strictObject({
  harness: word,
  run: word.optional(),
  model: word.optional(),
  args: z.array(scalar).optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"), scalar).optional(),
  writable: z.array(word).optional(),
  price: z.strictObject({ input: perMillion, output: perMillion, cached_input: perMillion.optional() }).optional(),
  get fallback(): z.ZodOptional<z.ZodType<AgentConfig>> {
    return agentConfigSchema.optional();
  },
});
