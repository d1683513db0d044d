// The Responses API, as Codex uses it, and Chat Completions, as Pi and OpenCode do.
const textOf = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n"));
const error = (status, message, more) => ({ error: { message, type: "error", code: String(status), ...more } });

export const responses = {
  path: /\/responses$/,
  read: (body) => ({
    prompt: body.input.flatMap((item) => (item.role === "user" ? textOf(item.content) : [])).join("\n"),
    results: body.input.flatMap((item) => (item.type?.endsWith("_call_output") ? textOf(item.output) : [])),
    tools: (body.tools ?? []).flatMap(
      (tool) => tool.tools?.map(({ name }) => `${tool.name}.${name}`) ?? tool.name ?? tool.type,
    ),
  }),
  error,
  events({ text, tool, cutOff }, { id, usage }) {
    const [name, namespace] = tool?.name.split(".").reverse() ?? [];
    const item = tool
      ? { type: "function_call", id, call_id: `call_${id}`, name, namespace, arguments: JSON.stringify(tool.input) }
      : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
    const counts = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output };
    const incomplete = cutOff && { incomplete_details: { reason: "max_output_tokens" } };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: cutOff ? "response.incomplete" : "response.completed", response: { id, usage: counts, ...incomplete } },
    ];
  },
};

export const chat = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    prompt: body.messages.flatMap(({ role, content }) => (role === "user" ? textOf(content) : [])).join("\n"),
    results: body.messages.flatMap(({ role, content }) => (role === "tool" ? textOf(content) : [])),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
  }),
  error,
  whole: ([first, last]) => ({ ...last, choices: [{ ...last.choices[0], message: first.choices[0].delta }] }),
  events({ text, tool, cutOff }, { id, body, usage }) {
    const chunk = (choice, more) => ({
      id,
      model: body.model,
      created: 1,
      choices: [{ index: 0, ...choice }],
      ...more,
    });
    const use = tool && { name: tool.name, arguments: JSON.stringify(tool.input) };
    const said = use
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: use }] }
      : { content: text };
    const counts = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    };
    return [
      chunk({ delta: { role: "assistant", ...said } }),
      chunk({ delta: {}, finish_reason: tool ? "tool_calls" : cutOff ? "length" : "stop" }, { usage: counts }),
      "[DONE]",
    ];
  },
};
