import type net from "node:net";
import { refuse, type ToolReceipt } from "../tools/record";
import type { Toolbox } from "../tools/toolbox";

const LARGEST_INPUT = 2 ** 20;

/** A request is the tool's name as a JSON string, a newline, and the tool's input. */
async function answer(request: string, toolbox: Toolbox): Promise<ToolReceipt> {
  const split = request.indexOf("\n");
  let name: unknown;
  let input: unknown;
  try {
    name = JSON.parse(request.slice(0, split));
    input = JSON.parse(request.slice(split).trim() || "{}");
  } catch (error) {
    return refuse(
      `The input is not JSON, so nothing was recorded: ${(error as Error).message}. Send one object on stdin.`,
    );
  }
  return name === "" ? toolbox.overview() : toolbox.use(String(name), input);
}

/** Serves one use of `$PAWL_TOOL`. */
export function serveToolConnection(socket: net.Socket, toolbox: Toolbox): void {
  let request = "";
  socket.setEncoding("utf8").on("data", (text: string) => {
    if (request.length <= LARGEST_INPUT) request += text;
  });
  socket.on("end", async () => {
    const tooLarge = request.length > LARGEST_INPUT;
    const receipt = tooLarge
      ? refuse("The input is larger than 1 MiB. Record smaller facts.")
      : await answer(request, toolbox);
    socket.end(`${JSON.stringify(receipt)}\n`);
  });
}
