import type { RunReport } from "@pawl/runtime";
import { oneLine, printNotice } from "./print";
import { duration } from "./units";

type Running = RunReport["gates"][number];

const FIRST_REMINDER_MS = 15_000;
const REMIND_EVERY_MS = 60_000;

/** Which command a gate runs, why, and for how long. */
export function commandLine({ name, command, why, started_at }: Running): string {
  const seconds = Math.max(0, Date.now() - Date.parse(started_at)) / 1000;
  return oneLine(`${name}${command ? ` (${oneLine(command, 60)})` : ""} ${why} (${duration(seconds)} so far)`);
}

/** A listener that tells of commands only once they have run for a while, so that quick ones add no lines. */
export function longCommandReminder(tell: (text: string) => void = printNotice): (running: readonly Running[]) => void {
  const timers = new Map<string, NodeJS.Timeout>();
  const remind = (key: string, command: Running, afterMs: number): void => {
    const timer = setTimeout(() => {
      tell(`Running ${commandLine(command)}.`);
      remind(key, command, REMIND_EVERY_MS);
    }, afterMs);
    timers.set(key, timer.unref());
  };
  return (running) => {
    const now = new Map(running.map((command) => [JSON.stringify(command), command]));
    for (const [key, timer] of timers) {
      if (now.has(key)) continue;
      clearTimeout(timer);
      timers.delete(key);
    }
    for (const [key, command] of now) if (!timers.has(key)) remind(key, command, FIRST_REMINDER_MS);
  };
}
