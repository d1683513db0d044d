import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isAlive, until } from "../../../../testing/scratch";
import { chunk, part } from "../../../../testing/store";
import { lacksTemporal, startTemporal } from "../../../../testing/temporal";
import { Fleet } from "./fleet";
import { listen } from "./listen";

test.skipIf(lacksTemporal)(
  "without its server a run stops, and the worker ends the agent and saves its work",
  async () => {
    const server = await startTemporal();
    onTestFinished(server.stop);
    const fleet = new Fleet({ address: server.address, worker_timeout_secs: 8 });
    fleet.script.set({ a: [{ write: part("a"), hang: true }] });
    const worker = await fleet.worker("one");
    const running = fleet.run([chunk("a")]);
    const agent = await until(() => fleet.script.pidOfHang, "the agent");
    await server.stop();

    const { code, json } = await running;
    expect({ code, status: json.status }).toEqual({ code: 1, status: "pipeline_error" });
    expect(json.failure).toContain(`The Temporal server at ${server.address} has failed`);
    const branch = await until(() => /on the branch (\S+)/.exec(worker.output.stderr)?.[1], "the saved work");
    expect(worker.git("show", `${branch}:src/a`)).toBe("good");
    expect(isAlive(agent)).toBe(false);
    expect(await worker.stop()).toBe(0);
  },
);

/** A way to the server that can be cut and mended. */
async function relayTo(port: number) {
  const sockets: net.Socket[] = [];
  let isCut = false;
  const relay = net.createServer((front) => {
    if (isCut) return void front.destroy();
    const back = net.connect(port, "127.0.0.1");
    for (const socket of [front, back]) sockets.push(socket.on("error", () => {}));
    front.pipe(back).pipe(front);
  });
  return {
    address: await listen(relay),
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
  };
}

test.skipIf(lacksTemporal)(
  "a call that outlives its run's way to the server is spared by gc and ended by cancel",
  async () => {
    const server = await startTemporal();
    onTestFinished(server.stop);
    const relay = await relayTo(server.port);
    const temporal = { task_queue: "cut-off", worker_timeout_secs: 8 };
    const fleet = new Fleet({ ...temporal, address: relay.address });
    fleet.script.set({ a: [{ write: part("a"), hang: true }] });
    const direct = path.join(fleet.root, "direct.yaml");
    fs.writeFileSync(direct, JSON.stringify({ temporal: { ...temporal, address: server.address } }));
    await fleet.worker("one", { flags: ["--config", direct] });
    const running = fleet.run([chunk("a")]);
    const agent = await until(() => fleet.script.pidOfHang, "the agent");
    relay.cut();
    expect([(await running).json.status, isAlive(agent)]).toEqual(["pipeline_error", true]);
    relay.mend();

    const { kept } = (await fleet.pawl("gc", "--force", "--dry-run")).json;
    expect.soft(kept).toEqual([{ name: "feature", reason: expect.stringContaining("pawl cancel feature") }]);
    const { json } = await fleet.pawl("cancel", "feature");
    expect([json.status, isAlive(agent)]).toEqual(["cancelled", false]);
    expect(fleet.repo.git("show", `${json.branches_preserved[0]}:src/a`)).toBe("good");
    expect((await fleet.pawl("gc", "--force")).json.kept).toEqual([]);
  },
);
