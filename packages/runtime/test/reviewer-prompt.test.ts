import type { Started } from "@pawl/core/internal";
import { expect, test } from "vitest";
import { singleChunkPlan } from "../src/input/plan";
import { reviewerPrompt } from "../src/prompts/reviewer";

const change = (file: string, lines: number) => `diff --git a/${file} b/${file}\n${"+a line\n".repeat(lines)}`;

test("a reviewer with no shell is told which files a long diff leaves out", () => {
  const start = { base: "a", commit: "b", focus: [], notes: [] } as unknown as Started<"reviewer">;
  const prompt = (diff: string) => reviewerPrompt({ intent: "Add", plan: singleChunkPlan("Add", []), start, diff });
  const long = prompt(change("shown.js", 1) + change("cut.js", 20_000) + change("left out.js", 1));
  expect(long).toContain("in the checkout:\n- cut.js\n- left out.js\n");
  expect(prompt(change("shown.js", 1))).not.toContain("in the checkout:");
});
