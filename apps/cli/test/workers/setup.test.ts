import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { pipeline } from "node:stream";
import tls from "node:tls";
import { beforeAll, describe, expect, test } from "vitest";
import { chunk, part } from "../../../../testing/store";
import { lacksTemporal, startTemporal, type TemporalServer } from "../../../../testing/temporal";
import { lacks } from "../../../../testing/tools";
import { CLI, World } from "../world";
import { Fleet } from "./fleet";
import { listen } from "./listen";

const hangUp = () => listen(net.createServer((socket) => socket.destroy()));

async function refusal(world: World, ...args: string[]): Promise<string> {
  const { code, json } = await world.pawl(...args);
  expect({ code, error: json.error?.code }).toEqual({ code: 2, error: "setup_error" });
  return json.error.message;
}

test("an installed Pawl has no SDK: it runs without an address, and with one says what to install", async () => {
  const world = new World({ review: false, temporal: { remote: "origin" } });
  world.script.set({ a: [{ write: part("a") }] });
  const dist = path.join(world.root, "dist");
  fs.cpSync(path.dirname(CLI), dist, { recursive: true });
  world.file("package.json", { type: "module" });
  const installed = (...args: string[]) =>
    spawnSync(process.execPath, [path.join(dist, "pawl.js"), ...args], {
      cwd: world.repo.dir,
      env: { ...world.env, NODE_PATH: undefined },
      encoding: "utf8",
    });

  const config = world.file("remote.yaml", { temporal: { address: await hangUp() } });
  for (const args of [["worker"], world.runArgs([chunk("a")])]) {
    const { status, stderr } = installed(...args, "--config", config);
    expect(status).toBe(2);
    expect(stderr).toContain("npm install -g @temporalio/client");
  }
  const scripts = fs.readdirSync(dist, { recursive: true, encoding: "utf8" }).filter((file) => /\.m?js$/.test(file));
  const holding = (text: string) => scripts.filter((file) => fs.readFileSync(path.join(dist, file)).includes(text));
  expect(holding("temporal.api.workflowservice")).toEqual([]);
  const transport = holding("pollActivityTaskQueue");
  expect(transport).toHaveLength(1);
  for (const file of transport) fs.rmSync(path.join(dist, file));
  expect(installed(...world.runArgs([chunk("a")])).status).toBe(0);
});

test("bad input to a worker is refused with its cause", async () => {
  const world = new World();
  const address = await hangUp();
  const withConfig = (temporal: object) => refusal(world, "worker", "--config", world.file("c.yaml", { temporal }));
  expect(await refusal(world, "worker")).toContain("needs `temporal.address`");
  expect(await refusal(world, "worker", "--agents", "0", "--checks", "0")).toContain("not both 0");
  expect(await withConfig({ address: `http://${address}` })).toContain("HOST:PORT");
  expect(await withConfig({ address, remote: "--quiet" })).toContain("name or URL of a git remote");
  expect(await withConfig({ address })).toContain(`Temporal server at ${address}. Start one`);
});

describe.skipIf(lacksTemporal)("with a server", () => {
  let server: TemporalServer;
  beforeAll(async () => {
    server = await startTemporal();
    return server.stop;
  });

  test("a wrong namespace or remote stops a run before it starts", async () => {
    const { address } = server;
    for (const [temporal, cause] of [
      [{ address, namespace: "shop" }, "Namespace shop is not found"],
      [{ address, remote: "./no-such-remote" }, "`temporal.remote` does not answer"],
    ] as const) {
      const fleet = new Fleet(temporal);
      expect(await refusal(fleet, ...fleet.runArgs([chunk("a")]))).toContain(cause);
      expect(fs.existsSync(path.join(fleet.repo.dir, ".git/pawl/runs/feature/events.jsonl"))).toBe(false);
    }
  });

  test.skipIf(lacks("openssl version"))("certificates come from the environment", async () => {
    const world = new World();
    const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(world.root, name)) as [string, string];
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=temporal.test -days 2";
    execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
    const pem = { cert: fs.readFileSync(cert), key: fs.readFileSync(key) };
    const front = tls.createServer({ ...pem, ca: pem.cert, requestCert: true, ALPNProtocols: ["h2"] }, (socket) => {
      const back = net.connect(server.port, "127.0.0.1");
      pipeline(socket, back, socket, () => {});
    });
    const fleet = new Fleet({ address: await listen(front) });
    Object.assign(fleet.env, { PAWL_TEMPORAL_TLS_CA: cert, PAWL_TEMPORAL_TLS_SERVER_NAME: "temporal.test" });
    expect(await refusal(fleet, "worker")).toContain("Cannot use the namespace");

    Object.assign(fleet.env, { PAWL_TEMPORAL_TLS_CERT: cert, PAWL_TEMPORAL_TLS_KEY: key });
    const { findings } = (await fleet.pawl("doctor", "--quick")).json;
    expect(findings).toContainEqual(expect.objectContaining({ name: "workers", status: "ok" }));
  });
});
