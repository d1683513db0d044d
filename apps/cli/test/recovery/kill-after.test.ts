import { expect, test } from "vitest";
import { killAtEachPoint } from "./kill-points";

test("a kill between the logging of an effect and the effect lands the same tree once, at every effect", async () => {
  const whole = await killAtEachPoint("after");
  expect(whole.filter(({ type }) => type === "decision_made").map(({ step }) => step.action)).toEqual(
    expect.arrayContaining(["recode", "fix"]),
  );
  expect(whole.some(({ results }) => results?.[0]?.conflicts)).toBe(true);
}, 1_800_000);
