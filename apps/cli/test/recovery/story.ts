// A run with a conflict, a re-code and a review round. Each agent acts on what it finds, so any order works.
import fs from "node:fs";
import path from "node:path";
import { chunk } from "../../../../testing/store";
import { World } from "../world";

const answer = (json: object): string => `echo '${JSON.stringify(json)}' > "$PAWL_OUTPUT"`;
const moreDocs = {
  verdict: "changes_required",
  summary: "",
  findings: [{ severity: "major", chunk: "b", message: "Needs docs." }],
};

export const MOST_CALLS = { planner: 1, a: 1, b: 4, reviewer: 2 };
export const FINAL_FILES = { "README.md": "a\nb\n", "src/price": "good\n", "src/docs": "docs\n" };

export function story(): World {
  const world = new World({ concurrency: 1, limits: { max_recode_per_chunk: 2 } });
  const b = `if ! grep -qx a README.md; then echo b > README.md
    elif grep -q "Needs docs" "$call/prompt"; then echo docs > src/docs
    elif grep -qx broken src/price; then echo good > src/price
    else printf 'a\\nb\\n' > README.md; echo broken > src/price; fi`;
  world.script.set({
    planner: [
      {
        answer: {
          chunks: [chunk("a"), chunk("b")],
          acceptance: [{ kind: "check", desc: "has b", run: "grep -qx b README.md" }],
        },
      },
    ],
    a: [{ write: { "README.md": "a\n" } }],
    b: [{ sh: b }],
    reviewer: [{ sh: `if [ -f src/docs ]; then ${answer({ verdict: "pass" })}; else ${answer(moreDocs)}; fi` }],
  });
  return world;
}

export const logFile = (world: World): string => path.join(world.repo.dir, ".git/pawl/runs/story/events.jsonl");

export function eventsOf(world: World) {
  return fs
    .readFileSync(logFile(world), "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line).payload);
}

export function runWithFault(world: World, fault: string) {
  Object.assign(world.env, {
    FAULT: fault,
    NODE_OPTIONS: `--import=${new URL("fault-injector.mjs", import.meta.url)}`,
  });
  const running = world.pawl("run", "Story");
  world.env.NODE_OPTIONS = undefined;
  return running;
}
