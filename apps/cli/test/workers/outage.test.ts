import { expect, onTestFinished, test } from "vitest";
import { isAlive, until } from "../../../../testing/scratch";
import { chunk, part } from "../../../../testing/store";
import { lacksTemporal, startTemporal } from "../../../../testing/temporal";
import { Fleet } from "./fleet";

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
