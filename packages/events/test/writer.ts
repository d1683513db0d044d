// Another process that writes to a log: node writer MODE FILE
import fs from "node:fs";
import { z } from "zod";
import { EventLog } from "../src";

const [mode, file] = process.argv.slice(2);
const schema = z.object({ type: z.literal("counted"), n: z.number() });
const counted = (n: number) => ({ type: "counted", n }) as const;

async function main() {
  let last = 0;
  const log = await EventLog.open({ file, schema, onRecord: ({ payload }) => (last = payload.n) });
  if (mode === "hold") {
    await log.transact(() => {
      fs.writeSync(1, "holding");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 180_000);
      return [];
    });
  } else if (mode === "count") {
    fs.writeSync(1, "ready");
    for (let round = 0; round < 25; round++) await log.transact(() => [counted(last + 1)]);
  } else {
    await log.append(counted(1));
    await log.transact(() => Array(100).fill(counted(0))).catch((error) => fs.writeSync(1, error.code));
    await log.append(counted(2));
  }
}

main();
