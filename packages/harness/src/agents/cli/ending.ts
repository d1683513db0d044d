import type { CommandResult } from "@pawl/process";
import type { AgentFailure } from "../../contract/failure";
import type { HarnessCall } from "../../contract/harness";

const SHELL_COULD_NOT_START = [126, 127];
const UNKNOWN_FLAG = /unknown (option|argument)|unexpected argument/i;

export const CUT_OFF: AgentFailure = {
  kind: "output_limit",
  message: "The answer was cut off at the model's output limit.",
};

/** The failure of a CLI that ended without the event that closes its work. Never a success, even on exit status 0. */
export function endedEarly(call: HarnessCall, { exitCode, stderr }: CommandResult): AgentFailure {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "" && !/^\s+at /.test(line));
  const said = lines.slice(-12).join("\n");
  const how = exitCode === null ? "was killed" : `exited with status ${exitCode}`;
  const message = `${call.agent.harness} ${how} before it gave a result.\n${said}`.trim();
  if (exitCode !== null && SHELL_COULD_NOT_START.includes(exitCode)) return { kind: "unavailable", message };
  if (UNKNOWN_FLAG.test(said))
    return { kind: "unavailable", message: `${message}\nUpdate it, or mend the agent's \`args\`.` };
  const failure = call.classify(said);
  return { ...failure, kind: failure.kind === "exit" && exitCode === 0 ? "invalid_output" : failure.kind, message };
}

/** For an agent that reports an answer that was cut off as a success, as Gemini CLI does: JSON that never closes. */
export function cutOffIn({ answerSchema }: HarnessCall, said: string): AgentFailure | undefined {
  const start = said.search(/^\{\s*"/m);
  if (!answerSchema || start < 0) return undefined;
  const bare = said
    .slice(start)
    .replace(/\\./g, "")
    .replace(/"[^"\n]*"?/g, "");
  return bare.split("{").length > bare.split("}").length ? CUT_OFF : undefined;
}
