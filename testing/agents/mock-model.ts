// The real agent CLIs against a scripted model, in a network namespace that has only loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratchDir } from "../scratch";
import { lacks, toolsDir } from "../tools";
import { CLIS, offlineHome } from "./offline-home";
import { quote, type Reply, type Turn, toWire } from "./replies";

export { inOrder, REPLY_TOKENS, type Reply, type Turn } from "./replies";

const SERVER = fileURLToPath(new URL("model-server.mjs", import.meta.url));
const EXAMPLE_AGENT = fileURLToPath(new URL("../../examples/harness-plugin/tiny-agent.mjs", import.meta.url));
const SYSTEM_PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;
const IS_ROOT = process.getuid?.() === 0;
const UNSHARE = ["unshare", IS_ROOT ? "-n" : "-rn"];

/** For `test.skipIf`: whether no network namespace can be made here. */
export function lacksNamespace(): boolean {
  return lacks(`PATH=${quote(SYSTEM_PATH)}; command -v nsenter && ${UNSHARE.join(" ")} ip link set lo up`);
}

/** For `test.skipIf`: whether this CLI, or a network namespace, is missing. */
export function lacksAgent(cli: (typeof CLIS)[number]): boolean {
  return lacks(`test -x ${quote(path.join(toolsDir, "agents", "bin", cli))}`) || lacksNamespace();
}

export interface MockModel {
  /** The whole environment: a fresh HOME, no real key, and a PATH whose CLIs enter the namespace by themselves. */
  env: Record<string, string>;
  /** A command that runs inside the namespace. Needed for one that starts a CLI in Pawl's sandbox. */
  inside(...argv: string[]): string[];
  /** Every turn so far. Side requests without tools, such as for a title, are left out and answered by themselves. */
  turns: Turn[];
}

/** Starts a model that lives until the test ends. `reply` runs in this process, so never wait for a CLI synchronously. */
export async function startMockModel(reply: (turn: Turn) => Reply | Promise<Reply>): Promise<MockModel> {
  const root = scratchDir();
  const [unshare, ...args] = [...UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, SERVER];
  const server = spawn(unshare, args, { env: { PATH: SYSTEM_PATH }, stdio: ["ignore", "inherit", "inherit", "ipc"] });
  onTestFinished(() => void server.kill());
  const [{ port }] = await Promise.race([once(server, "message"), once(server, "exit")]);
  if (!port) throw new Error("the mock model did not start");

  const turns: Turn[] = [];
  server.on("message", async ({ id, turn }: { id: string; turn: Turn }) => {
    if (turn.tools.length > 0) turns.push(turn);
    const said = turn.tools.length > 0 ? await reply(turn) : { text: "{}" };
    if (!("hang" in said) && server.connected) server.send({ id, reply: toWire(said, turn) });
  });

  const enter = ["nsenter", "-t", String(server.pid), "-n", ...(IS_ROOT ? [] : ["-U", "--preserve-credentials"])];
  const namespace = fs.readlinkSync(`/proc/${server.pid}/ns/net`);
  for (const name of ["bin", "home", "tmp"]) fs.mkdirSync(path.join(root, name));
  const programs = [
    ...CLIS.map((cli) => [cli, path.join(toolsDir, "agents", "bin", cli)]),
    ["tiny-agent", EXAMPLE_AGENT],
  ];
  for (const [cli, program] of programs) {
    const real = `${quote(program)} "$@"`;
    const script = `#!/bin/sh\n[ "$(readlink /proc/self/ns/net)" = '${namespace}' ] && exec ${real}\nexec ${enter.join(" ")} ${real}\n`;
    fs.writeFileSync(path.join(root, "bin", cli), script, { mode: 0o755 });
  }
  const env = {
    ...offlineHome(path.join(root, "home"), `http://127.0.0.1:${port}`),
    PATH: `${path.join(root, "bin")}:${SYSTEM_PATH}`,
    TMPDIR: path.join(root, "tmp"),
  };
  return { env, inside: (...argv) => [...enter, ...argv], turns };
}
