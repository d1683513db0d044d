// An MCP server on stdio with one tool, `record_fact`, which appends its input to the file that FACTS_FILE names.
import fs from "node:fs";
import readline from "node:readline";

const inputSchema = { type: "object", properties: { fact: { type: "string" } }, required: ["fact"] };
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "facts", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "record_fact", description: "Records a fact.", inputSchema }] }),
  "tools/call": (params) => {
    fs.appendFileSync(process.env.FACTS_FILE, params.arguments.fact);
    return { content: [{ type: "text", text: "receipt-17" }] };
  },
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
