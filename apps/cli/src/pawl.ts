#!/usr/bin/env node
import { Console } from "node:console";
import { reportFailure } from "./output/failure";
import { buildProgram } from "./program";

// A closed pipe or terminal must not crash a run that is shutting down.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// Plugins run in this process, and what they log must not mix with a command's result.
globalThis.console = new Console(process.stderr);

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = await reportFailure(error, process.argv.includes("--json"));
}

// A plugin may have left a timer or a socket open.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
);
process.exit();
