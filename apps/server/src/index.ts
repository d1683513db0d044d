import type { McpOptions } from "./mcp/serve-mcp";
import type { RunningServer, ServeOptions } from "./serve";

export type { McpOptions, RunningServer, ServeOptions };

/** Starts the HTTP API and the web UI for one repository. */
export async function serve(options: ServeOptions = {}): Promise<RunningServer> {
  return (await import("./serve")).serve(options);
}

/** Serves one MCP client until it hangs up or `signal` aborts. */
export async function serveMcp(options: McpOptions): Promise<void> {
  return (await import("./mcp/serve-mcp")).serveMcp(options);
}
