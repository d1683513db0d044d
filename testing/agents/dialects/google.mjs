// The Gemini API, as Gemini CLI uses it.
const STATUSES = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED" };

export const google = {
  path: /:(streamG|g)enerateContent/,
  read(body) {
    const parts = body.contents.filter(({ role }) => role === "user").flatMap((content) => content.parts);
    return {
      prompt: parts.map(({ text }) => text ?? "").join("\n"),
      results: parts.flatMap(({ functionResponse }) =>
        functionResponse ? JSON.stringify(functionResponse.response) : [],
      ),
      tools: (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    };
  },
  error: (code, message, more) => ({ error: { code, message, status: STATUSES[code] ?? "INTERNAL", ...more } }),
  whole: ([event]) => event,
  events({ text, tool, cutOff }, { usage }) {
    const part = tool ? { functionCall: { name: tool.name, args: tool.input } } : { text };
    return [
      {
        candidates: [
          { index: 0, content: { role: "model", parts: [part] }, finishReason: cutOff ? "MAX_TOKENS" : "STOP" },
        ],
        usageMetadata: {
          promptTokenCount: usage.input,
          candidatesTokenCount: usage.output,
          totalTokenCount: usage.input + usage.output,
        },
      },
    ];
  },
};
