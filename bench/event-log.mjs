// Times the event store. Build first, then: node bench/event-log.mjs [EVENTS]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { EventLog } from "../packages/events/dist/index.js";

const { z } = createRequire(new URL("../packages/events/", import.meta.url))("zod");
const schema = z.object({ type: z.literal("attempt_ended"), chunk: z.string(), tokens: z.number() });
const event = { type: "attempt_ended", chunk: "discount-codes", tokens: 12_345 };

async function measure(name, work) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const [wallMs, cpuMs] = [performance.now() - start, (user + system) / 1000].map(Math.round);
  console.log(
    `${name}: ${wallMs} ms (${cpuMs} ms of CPU), peak ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`,
  );
}

if (process.argv[2] === "--open") {
  await measure("open", () => EventLog.open({ file: process.argv[3], schema }));
} else {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
  const file = path.join(dir, "events.jsonl");
  try {
    const log = await EventLog.open({ file, schema });
    await measure("1000 single appends", async () => {
      for (let count = 0; count < 1000; count++) await log.append(event);
    });
    const total = Number(process.argv[2] ?? 1_000_000);
    for (let count = 1000; count < total; count += 1000) await log.transact(() => Array(1000).fill(event));
    console.log(`${total} events, ${Math.round(fs.statSync(file).size / 2 ** 20)} MiB`);
    // In a process of its own, so that the peak is that of opening alone.
    execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--open", file], { stdio: "inherit" });
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}
