// Loaded into the CLI. Writes to PROCESSES_FILE when each process that it started began and ended.
import channel from "node:diagnostics_channel";
import fs from "node:fs";

const processes = [];
const now = () => performance.now() / 1000;

channel.subscribe("child_process", ({ process: child }) => {
  const began = now();
  child.once("exit", () => processes.push({ began, ended: now(), words: child.spawnargs }));
});

process.on("exit", () => {
  const noted = { origin: performance.timeOrigin, seconds: now(), processes };
  fs.writeFileSync(process.env.PROCESSES_FILE, JSON.stringify(noted));
});
