// Many clients follow one long run through `pawl serve`. Linux only, since it reads /proc.
// Build first, then: node bench/streams/run.mjs [STREAMS] [EVENTS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, stageLongRun } from "./long-run.mjs";

const [streamCount = 100, eventCount = 100_000] = process.argv.slice(2).map(Number);
const MOST_MB = 300;
const PATIENCE_MS = 900_000;
const HEARTBEAT = Buffer.from(": still here\n\n");

/** Resolves to whether the client got exactly the `expected` bytes. */
function follow({ url, token }, expected, { waitsFor, reconnectsAt = Number.POSITIVE_INFINITY }) {
  return new Promise((resolve) => {
    const connect = (lastId, from, dropsAt) => {
      const headers = { authorization: `Bearer ${token}`, ...(lastId && { "last-event-id": lastId }) };
      let at = from;
      const receive = (response, bytes) => {
        if (response.destroyed || bytes.equals(HEARTBEAT)) return;
        if (!bytes.equals(expected.subarray(at, at + bytes.length))) return resolve(false);
        at += bytes.length;
        if (at === expected.length) return resolve(true);
        if (at < dropsAt) return;
        response.destroy();
        const next = expected.lastIndexOf("\n\nid: ", at - 2) + 2;
        connect(
          Number.parseInt(expected.toString("latin1", next + 4, next + 24), 10) - 1,
          next,
          Number.POSITIVE_INFINITY,
        );
      };
      const request = http.get(`${url}/api/runs/long/events`, { headers }, async (response) => {
        await waitsFor;
        response.on("data", (bytes) => receive(response, bytes)).on("end", () => response.destroyed || resolve(false));
      });
      request.on("error", () => resolve(false));
    };
    connect(0, 0, reconnectsAt);
    setTimeout(resolve, PATIENCE_MS, false).unref();
  });
}

/** In pieces that end in the middle of a line, as a reader can meet them. */
async function appendSlowly(file, bytes) {
  const size = Math.ceil(bytes.length / 100);
  for (let at = 0; at < bytes.length; at += size) {
    fs.appendFileSync(file, bytes.subarray(at, at + size));
    await sleep(50);
  }
}

function usageOf(pid) {
  const peakKib = Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return { server_peak_mb: Math.round((peakKib * 1024) / 1e6), server_cpu_secs: (Number(user) + Number(system)) / 100 };
}

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
let server;
try {
  const { repo, env, logFile } = await stageLongRun(dir, eventCount);
  const log = fs.readFileSync(logFile);
  const lines = log.toString().trimEnd().split("\n");
  const expected = Buffer.from(lines.map((line, index) => `id: ${index + 1}\ndata: ${line}\n\n`).join(""));
  const half = Math.floor(log.length / 2);
  fs.truncateSync(logFile, half);

  const stdio = ["ignore", "pipe", "ignore"];
  server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--json"], { cwd: repo, env, stdio });
  const address = JSON.parse((await once(server.stdout, "data"))[0]);
  const began = performance.now();
  // Of ten clients, one reads nothing until the others have everything, and one drops out and resumes.
  const stalled = Math.floor(streamCount / 10);
  const quick = Array.from({ length: streamCount - stalled }, (_, index) =>
    follow(address, expected, index < stalled ? { reconnectsAt: (expected.length * (index + 1)) / (stalled + 1) } : {}),
  );
  const slow = Array.from({ length: stalled }, () => follow(address, expected, { waitsFor: Promise.all(quick) }));
  await appendSlowly(logFile, log.subarray(half));
  const whole = (await Promise.all([...quick, ...slow])).filter(Boolean).length;

  const result = {
    events: lines.length,
    streams: streamCount,
    streams_whole: whole,
    sent_gb: Number(((expected.length * streamCount) / 1e9).toFixed(2)),
    wall_secs: Math.round((performance.now() - began) / 1000),
    ...usageOf(server.pid),
  };
  console.log(JSON.stringify(result, null, 2));
  process.exitCode = whole === streamCount && result.server_peak_mb < MOST_MB ? 0 : 1;
} finally {
  if (server?.kill()) await once(server, "exit");
  fs.rmSync(dir, { recursive: true, force: true });
}
