// The Messages API, as Claude Code uses it.
const blocks = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (content) => blocks({ content: content ?? "" }).map((block) => block.text ?? "");
const ERRORS = { 400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error" };

export const anthropic = {
  path: /\/messages(\?|$)/,
  read(body) {
    const sent = body.messages.filter(({ role }) => role !== "assistant").flatMap(blocks);
    return {
      prompt: textOf(sent).join("\n"),
      results: sent.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content).join("\n")),
      tools: (body.tools ?? []).map(({ name }) => name),
    };
  },
  error: (status, message) => ({ type: "error", error: { type: ERRORS[status] ?? "api_error", message } }),
  events({ text, tool, cutOff }, { id, body, usage }) {
    const opening = { input_tokens: usage.input, output_tokens: 1 };
    const message = { id, type: "message", role: "assistant", model: body.model, content: [], usage: opening };
    const [block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(tool.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const stop_reason = tool ? "tool_use" : cutOff ? "max_tokens" : "end_turn";
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
      { type: "message_stop" },
    ];
  },
};
