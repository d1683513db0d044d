#!/usr/bin/env node
import { Console } from "node:console";
import { reportFailure } from "./output/failure";
import { buildProgram } from "./program";

// A closed pipe or terminal must not crash a run that is shutting down.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// Plugins run in this process, and what they log must not mix with a command's result.
globalThis.console = new Console(process.stderr);

/** Rejects when nothing is left that could end a wait. Node would exit with 0. */
function stalling(): Promise<never> {
  const message =
    "Pawl was left waiting for something that can never end. If the config names a plugin, try without it.";
  return new Promise((_, reject) => process.once("beforeExit", () => reject(new Error(message))));
}

async function main(): Promise<void> {
  try {
    await Promise.race([buildProgram().parseAsync(), stalling()]);
  } catch (error) {
    process.exitCode = await reportFailure(error, process.argv.includes("--json"));
  }
  // A plugin may have left a timer or a socket open.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
  );
  process.exit();
}

void main();
