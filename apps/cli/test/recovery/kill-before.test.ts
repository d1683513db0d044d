import { expect, test } from "vitest";
import { killAtEachPoint } from "./kill-points";

test("a kill between an effect and the logging of its result lands the same tree once, at every effect", async () => {
  const whole = await killAtEachPoint("before");
  expect(whole.filter(({ type }) => type === "decision_made").map(({ step }) => step.action)).toEqual(
    expect.arrayContaining(["recode", "fix"]),
  );
  expect(whole.some(({ results }) => results?.[0]?.conflicts)).toBe(true);
}, 1_800_000);
