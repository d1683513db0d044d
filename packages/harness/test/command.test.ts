import { expect, test } from "vitest";
import { isAlive } from "../../../testing/scratch";
import { lacks } from "../../../testing/tools";
import type { AgentCall } from "../src";
import { call } from "./calls";

const sh = (run: string, more: Partial<AgentCall> = {}) => call({ harness: "command", run }, more);
const print = (event: object) => `echo '${JSON.stringify(event)}'`;

test("a prompt above 128 KB arrives whole on stdin, and the answer comes from PAWL_OUTPUT", async () => {
  const prompt = "é$(x)\n".repeat(100_000);
  const result = await sh(`cat > prompt; echo "{\\"role\\": \\"$PAWL_ROLE\\"}" > "$PAWL_OUTPUT"`, { prompt });
  expect(result).toMatchObject({ ended: "finished", answer: { role: "coder" } });
  expect(result.read("prompt")).toBe(prompt);
});

test("arguments stay text, and the agent's variables are expanded", async () => {
  const result = await call(
    {
      harness: "command",
      run: 'printf "%s|" >out "$A" "$PAWL_MODEL"\n',
      args: ["$(id) x"],
      model: "m",
      env: { A: "$B-$$B" },
    },
    { env: { B: "b" } },
  );
  expect(result.read("out")).toBe("b-$B|m|$(id) x|");
});

test("JSON on stdout, prose in the file, a link and a pipe are no answer", async () => {
  expect((await sh(print({ verdict: "pass" }))).answer).toBeUndefined();
  expect(await sh('printf "Looks good!" > "$PAWL_OUTPUT"')).toMatchObject({ answer: undefined, text: "Looks good!" });
  expect((await sh('echo {} > a; ln -s "$PWD/a" "$PAWL_OUTPUT"')).answer).toBeUndefined();
  expect(await sh('mkfifo "$PAWL_OUTPUT"')).toMatchObject({ ended: "finished", answer: undefined });
});

test("a call that fails after spending is counted all the same, and no meter runs back", async () => {
  const lines = [
    { input_tokens: 10, output_tokens: 5, cost_usd: 0.5 },
    { input_tokens: 3 },
    { input_tokens: "9", cost_usd: -4 },
  ];
  const result = await sh(
    `${lines.map((line) => print({ type: "usage", ...line })).join(";")}; echo broke >&2; exit 3`,
  );
  expect(result.usage).toEqual([lines[0], { input_tokens: 3, output_tokens: 0 }]);
  expect(result.failure).toEqual({ kind: "exit", message: "The agent exited with status 3.\nbroke" });
});

test("a reported failure holds although the exit status is 0", async () => {
  const failure = { kind: "rate_limit", message: "Slow down.", retry_at: "2030-01-01T00:00:00.000Z" };
  expect(await sh(print({ type: "failure", ...failure }))).toMatchObject({ ended: "failed", failure });
  expect((await sh(print({ type: "failure", kind: "odd" }))).failure?.kind).toBe("exit");
});

test("prose about a rate limit is not a rate limit", async () => {
  expect((await sh("echo 'Error 429: rate limit' | tee /dev/stderr; exit 1")).failure?.kind).toBe("exit");
});

test("a breaker can end the call from its usage, and a child that left the group and ignores SIGTERM ends too", async () => {
  const stop = new AbortController();
  const stubborn = `node -e 'child_process.spawn("sh", ["-c", "trap \\"\\" TERM; echo $$ > pid; sleep 100"], { detached: true, stdio: "ignore" }).unref()'`;
  const result = await sh(
    `${stubborn}; until [ -s pid ]; do sleep 0.05; done; ${print({ type: "usage", cost_usd: 9 })}; sleep 100`,
    { signal: stop.signal, onUsage: () => stop.abort() },
  );
  expect(result.ended).toBe("cancelled");
  expect(isAlive(Number(result.read("pid")))).toBe(false);
});

test("a deadline ends the call", async () => {
  expect(await sh("sleep 100", { timeoutMs: 50 })).toMatchObject({ ended: "timeout" });
});

test("the transcript of a flood keeps its start and its end", async () => {
  const { transcript } = await sh("echo first; seq 500000; head -c 3000000 /dev/zero | tr '\\0' x; echo; echo last");
  expect(transcript.length).toBeLessThan(1.1 * 2 ** 20);
  expect(transcript).toMatch(/^first\n.*characters left out.*last\n$/s);
});

test.skipIf(lacks("bwrap --ro-bind / / true"))("in the sandbox it writes only where it was allowed to", async () => {
  const run = 'touch own ~/cache/x && ! touch ~/other && echo 1 > "$PAWL_OUTPUT"';
  const result = await call({ harness: "command", run, writable: ["~/cache"] }, { sandbox: { writable: [] } });
  expect(result).toMatchObject({ ended: "finished", answer: 1 });
});

test.each([
  ["./no-such-agent.sh --fast", "unavailable"],
  ["no-such-agent", "unavailable"],
  ["/dev/null", "unavailable"],
  ["sh -c no-such-tool", "exit"],
  ["echo Working; no-such-tool", "exit"],
])("`run: %s` is a failure of kind %s", async (run, kind) => {
  expect((await call({ harness: "command", run })).failure?.kind).toBe(kind);
});
