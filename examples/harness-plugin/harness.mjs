// A harness starts an agent, and turns what the agent prints into usage, activity and an outcome.

/** @type {import("@pawl/harness").Harness} */
export default {
  apiVersion: 1,
  name: "tiny",
  program: "tiny-agent",
  billing: (env) => ({ variable: env.TINY_AGENT_KEY ? "TINY_AGENT_KEY" : undefined, hasLogin: false }),

  async run(call) {
    const { model, args = [] } = call.agent;
    let outcome;
    const { stderr } = await call.exec({
      args: [...(call.readOnly ? ["--read-only"] : []), ...(model ? ["--model", model] : []), ...args],
      input: call.prompt + call.answerRequest,
      onEvent(event) {
        if (event.type === "tokens") call.usage({ input_tokens: event.read, output_tokens: event.written });
        if (event.type === "tool") call.activity(event.name);
        if (event.type === "error") outcome = { failure: call.classify(event.message, event.status) };
        if (event.type === "cut_off") outcome = { failure: { kind: "output_limit", message: "It was cut off." } };
        if (event.type === "done") outcome = { text: event.text };
        return outcome && "last";
      },
    });
    return outcome ?? { failure: { kind: "exit", message: `tiny-agent ended early. ${stderr}` } };
  },
};
