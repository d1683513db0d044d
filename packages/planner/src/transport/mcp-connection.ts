import type net from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Toolbox } from "../tools/toolbox";

/** Serves one MCP client. The toolbox judges the inputs itself, so refusals read the same as through `$PAWL_TOOL`. */
export async function serveMcpConnection(socket: net.Socket, toolbox: Toolbox): Promise<void> {
  const server = new Server({ name: "pawl-planning", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolbox.list().map(({ name, description, input_schema }) => ({
      name,
      description,
      inputSchema: { ...input_schema, type: "object" as const },
      // They change nothing in the agent's checkout, and agents in a read-only mode refuse any other tool.
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const receipt = await toolbox.use(params.name, params.arguments ?? {});
    return { content: [{ type: "text", text: JSON.stringify(receipt) }], isError: !receipt.ok };
  });
  socket.on("end", () => socket.end());
  await server.connect(new StdioServerTransport(socket, socket));
}
