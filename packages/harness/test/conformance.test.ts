import { describe, expect, test } from "vitest";
import { type Arrange, conformanceCases, type Harness, type HarnessCall, type Scenario } from "../src";
import { command } from "../src/agents/command";

const print = (event: object) => `echo '${JSON.stringify(event)}'`;

function script(scenario: Scenario): string {
  if (scenario.act === "hang") return "sleep 100";
  if (scenario.act === "fail") return print({ type: "failure", kind: scenario.kind });
  return [
    print({ type: "usage", input_tokens: 1 }),
    print({ type: "activity", text: "Writing" }),
    `[ "$PAWL_ROLE" != coder ] || echo ${scenario.content} > ${scenario.file}`,
    `${print(scenario.answer)} > "$PAWL_OUTPUT"`,
  ].join("\n");
}
const arrange: Arrange = (scenario) => ({ agent: { run: script(scenario) } });

describe("the command harness", () => {
  for (const { name, run } of conformanceCases(command, arrange)) test(name, run);
});

const changed = (change: (call: HarnessCall) => Partial<HarnessCall>): Harness => ({
  ...command,
  run: (call) => command.run({ ...call, ...change(call) }),
});

test.each<[string, string, Harness, RegExp]>([
  ["has another version", "shape", { ...command, apiVersion: 0 as 1 }, /apiVersion is 0/],
  ["reports no usage", "edit", changed(() => ({ usage() {} })), /call\.usage/],
  ["reports no activity", "edit", changed(() => ({ activity() {} })), /call\.activity/],
  [
    "loses the answer",
    "edit",
    changed(({ exec }) => ({ exec: (options) => exec({ ...options, env: { PAWL_OUTPUT: "a" } }) })),
    /answer must be returned/,
  ],
  [
    "lets a reviewer write",
    "read_only",
    changed(({ exec }) => ({ exec: (options) => exec({ ...options, env: { PAWL_ROLE: "coder" } }) })),
    /must not write/,
  ],
  ["trusts the exit status", "auth", changed(({ exec }) => ({ exec: ({ args }) => exec({ args }) })), /kind auth/],
  ["returns at once", "hang", { ...command, run: async () => ({}) }, /until it is stopped/],
])("the kit catches a harness that %s", async (_, id, harness, message) => {
  await expect(
    conformanceCases(harness, arrange)
      .find((each) => each.id === id)
      ?.run(),
  ).rejects.toThrow(message);
});
