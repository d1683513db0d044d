import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { sha256 } from "../sha256";

/** A holder in another container cannot be looked up; no honest write holds the lock this long. */
const FOREIGN_HOLD_MS = 60_000;

const HAS_PROC = fs.existsSync("/proc/self/stat");

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

function short(text: string): string {
  return sha256(text).slice(0, 12);
}

/** When the process started, which tells it from a later one with its id. Empty if it has ended. */
function startOf(pid: number): string {
  if (HAS_PROC) {
    const stat = orEmpty(() => fs.readFileSync(`/proc/${pid}/stat`, "latin1"));
    const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return state === "Z" ? "" : (fields[18] ?? "");
  }
  const env = { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" };
  const row = spawnSync("ps", ["-o", "stat=,lstart=", "-p", String(pid)], { encoding: "utf8", env }).stdout ?? "";
  return /^\s*[^Z\s]\S*\s+(.*)/.exec(row)?.[1] ?? "";
}

let identity: string | undefined;

/** `pid_start_boot_namespace`. */
export function ownIdentity(): string {
  identity ??= [
    process.pid,
    short(startOf(process.pid)),
    short(orEmpty(() => fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8"))),
    short(orEmpty(() => fs.readlinkSync("/proc/self/ns/pid"))),
  ].join("_");
  return identity;
}

export function hasEnded(holder: string, heldMs: number): boolean {
  const [pid, start, boot, namespace] = holder.split("_");
  const [, , ownBoot, ownNamespace] = ownIdentity().split("_");
  if (boot !== ownBoot) return true;
  if (namespace !== ownNamespace) return heldMs > FOREIGN_HOLD_MS;
  return short(startOf(Number(pid))) !== start;
}
