import { once } from "node:events";
import type net from "node:net";
import { onTestFinished } from "vitest";

/** Serves on a free loopback port until the test ends, and gives the address. */
export async function listen(server: net.Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as net.AddressInfo).port}`;
}
