import { failureSchema } from "../contract/failure";
import { defineHarness, type HarnessOutcome, type UsageReport } from "../contract/harness";

/** Whether the shell could not start the agent itself. A tool that a running agent lacks gives the same status. */
function neverStarted(run: string, exitCode: number | null, stderr: string): boolean {
  const [, quoted, bare] = /^\s*(?:["']([^"']+)["']|(\S+))/.exec(run) ?? [];
  const program = (quoted ?? bare ?? "").replace(/^~/, "");
  return (exitCode === 126 || exitCode === 127) && /^sh: .*\n?$/.test(stderr) && stderr.includes(`${program}: `, 4);
}

/** Any shell command: the prompt on stdin, the answer in the file at `PAWL_OUTPUT`. */
export const command = defineHarness({
  apiVersion: 1,
  name: "command",
  needsRun: true,
  async run(call): Promise<HarnessOutcome> {
    let reported: HarnessOutcome | undefined;
    const { exitCode, stderr } = await call.exec({
      args: call.agent.args ?? [],
      input: call.prompt,
      onEvent(event) {
        if (event.type === "usage") call.usage(event as UsageReport);
        if (event.type === "activity" && typeof event.text === "string") call.activity(event.text);
        if (event.type !== "failure") return;
        const failure = failureSchema.safeParse({ message: "The agent reported a failure.", ...event }).data;
        reported = { failure: failure ?? { kind: "exit", message: `The agent reported ${JSON.stringify(event)}` } };
      },
    });
    if (reported || exitCode === 0) return reported ?? {};
    if (neverStarted(call.agent.run ?? "", exitCode, stderr)) {
      return { failure: { kind: "unavailable", message: `${stderr.trim()}\nMend the agent's \`run\` in the config.` } };
    }
    const how = exitCode === null ? "was killed" : `exited with status ${exitCode}`;
    const lastLines = stderr.trim().split("\n").slice(-20).join("\n");
    return { failure: { kind: "exit", message: `The agent ${how}.\n${lastLines}`.trim() } };
  },
});
