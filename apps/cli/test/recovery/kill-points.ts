import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { eventsOf, FINAL_FILES, logFile, MOST_CALLS, runWithFault, story } from "./story";

/** The calls that the kill cut short, by chunk or role. Only those may be made again. */
function callsCutShort(world, events): string[] {
  const dir = path.join(path.dirname(logFile(world)), "calls");
  const saved = fs.existsSync(dir) ? fs.readdirSync(dir).filter((name) => name.endsWith(".json")).length : 0;
  // The story makes one call at a time, so those that ended are the first ones.
  return events
    .filter(({ type }) => type === "call_started")
    .slice(saved)
    .map(
      ({ effect, role }) =>
        events.find((event) => event.type === "coder_started" && event.effect === effect)?.chunk ?? role,
    );
}

/** Kills the story's run at each point in turn, until it has no more of them. Resolves to the events of the last run, which is whole. */
export async function killAtEachPoint(when: "before" | "after") {
  for (let ordinal = 1; ; ordinal++) {
    const world = story();
    const { code } = await runWithFault(world, `${when}:${ordinal}`);
    const events = eventsOf(world);
    if (code === 0) return events;
    const point = `killed ${when} point ${ordinal}, after ${events.at(-1).type}`;
    expect(code, point).toBeNull();

    const cutShort = callsCutShort(world, events);
    const { json } = await world.pawl("resume", "story");
    const { repo, script } = world;
    expect([json.status, json.failure, json.final_commit], point).toEqual([
      "merged",
      null,
      repo.git("rev-parse", "main"),
    ]);
    expect(
      [repo.git("rev-parse", "main^1"), repo.git("status", "--porcelain"), repo.git("branch", "--list", "feat/*")],
      point,
    ).toEqual([repo.base, "", ""]);
    expect(
      Object.fromEntries(
        repo
          .git("diff", "--name-only", repo.base, "main")
          .split("\n")
          .concat("src/price")
          .map((file) => [file, repo.read(file)]),
      ),
      point,
    ).toEqual(FINAL_FILES);
    for (const [key, most] of Object.entries(MOST_CALLS)) {
      expect(script.calls(key).length, `${point}: calls of ${key}`).toBeLessThanOrEqual(
        most + cutShort.filter((cut) => cut === key).length,
      );
    }
  }
}
