import { expect, test } from "vitest";
import { isAlive, until } from "../../../testing/scratch";
import { chunk, part } from "../../../testing/store";
import { World } from "./world";

async function serve(world: World) {
  const server = world.start(["serve", "--port", "0", "--json"]);
  await until(() => server.output.stdout.includes("\n"), "the server's first line");
  const { url, token } = JSON.parse(server.output.stdout);
  const headers = { authorization: `Bearer ${token}` };
  const api = async (route: string, body?: object) =>
    (await fetch(`${url}/api/${route}`, { headers, method: body && "POST", body: JSON.stringify(body) })).json();
  return { ...server, url, api };
}

test("the built command carries the UI, and a run outlives a server that is killed", async () => {
  const world = new World();
  world.script.set({ tax: [{ hang: true }, { write: part("tax") }] });
  const first = await serve(world);
  for (const file of ["", "main.js", "main.css", "icon.svg"])
    expect((await fetch(`${first.url}/${file}`)).status).toBe(200);
  await first.api("runs", { intent: "Add tax", slug: "tax", plan: { chunks: [chunk("tax")] } });
  const agent = await until(() => world.script.pidOfHang, "the agent");
  first.child.kill("SIGKILL");
  await first.done;

  const second = await serve(world);
  expect(await second.api("runs")).toMatchObject({ runs: [{ slug: "tax", status: "interrupted" }] });
  await second.api("runs/tax/resume", {});
  await until(async () => (await second.api("runs/tax")).status === "merged", "the run to land");
  expect(isAlive(agent)).toBe(false);
  second.child.kill("SIGTERM");
  expect((await second.done).code).toBe(0);
});

test("pawl mcp writes only the protocol to stdout, and ends with its input", async () => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  const { code, json } = await new World().start(["mcp"], `not JSON\n${request}\n`).done;
  expect([code, json.result.serverInfo.name]).toEqual([0, "pawl"]);
});
