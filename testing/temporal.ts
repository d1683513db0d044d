// Temporal's development server, on loopback, with no UI and no call to the outside.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { until } from "./scratch";
import { lacks, toolsPath } from "./tools";

export const lacksTemporal = lacks("temporal --version");

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

export async function startTemporal() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-test-temporal-"));
  const env = { PATH: toolsPath, HOME: home, TEMPORAL_VERSION_CHECK_DISABLED: "1" };
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const flags = ["--headless", "--ip", "127.0.0.1", "--port", String(port), "--log-level", "never"];
  const quiet = ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"];
  const server = spawn("temporal", ["server", "start-dev", ...flags, ...quiet], { env });
  const closed = once(server, "close");
  let output = "";
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  await until(() => output.includes("Metrics") || server.exitCode !== null, "the Temporal server");
  if (server.exitCode !== null) throw new Error(`The Temporal server did not start: ${output}`);
  return {
    address,
    port,
    async stop() {
      server.kill("SIGKILL");
      await closed;
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}

export type TemporalServer = Awaited<ReturnType<typeof startTemporal>>;
