import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { afterOutage, afterSetback, DEFAULT_LIMITS, exceededCeiling, fingerprint, reachedCeiling } from "../src";

const plain = { wasCutOff: false, isBlameless: false };
const fresh = { retries: 0, promotions: 0, continuations: 0, identicalFailures: 1 };

describe("after a setback", () => {
  test.each([
    ["retries are left", plain, fresh, true, { action: "recode" }],
    ["retries are spent", plain, { ...fresh, retries: 2 }, true, { action: "promote", because: "retries_spent" }],
    ["there is no higher tier", plain, { ...fresh, retries: 2 }, false, { action: "stop", because: "retries_spent" }],
    [
      "promotions are spent",
      plain,
      { ...fresh, retries: 2, promotions: 2 },
      true,
      { action: "stop", because: "retries_spent" },
    ],
    [
      "the failure repeats",
      plain,
      { ...fresh, identicalFailures: 3 },
      true,
      { action: "promote", because: "identical_failures" },
    ],
    [
      "it repeats at the top",
      plain,
      { ...fresh, identicalFailures: 3 },
      false,
      { action: "stop", because: "identical_failures" },
    ],
    ["the agent was cut off", { ...plain, wasCutOff: true }, { ...fresh, retries: 2 }, false, { action: "continue" }],
    [
      "it is cut off again and again",
      { ...plain, wasCutOff: true },
      { ...fresh, continuations: 2 },
      false,
      { action: "recode" },
    ],
    ["a test is flaky", { ...plain, isBlameless: true }, fresh, true, { action: "stop", because: "blameless" }],
  ])("where %s", (_, setback, spent, hasHigherTier, step) => {
    expect(afterSetback(setback, spent, hasHigherTier, DEFAULT_LIMITS)).toEqual(step);
  });

  test("a limit of 0 on identical failures is off", () => {
    expect(
      afterSetback(plain, { ...fresh, identicalFailures: 9 }, false, { ...DEFAULT_LIMITS, max_identical_failures: 0 }),
    ).toEqual({ action: "recode" });
  });
});

describe("after an outage", () => {
  const context = { now: 1000, deadline: 1e9, waits: 0, hasFallback: false };
  test.each([
    [{ kind: "auth" }, { hasFallback: true }, { action: "fail" }],
    [{ kind: "rate_limit" }, { hasFallback: true }, { action: "fall_back" }],
    [{ kind: "rate_limit", resetsAt: 500_000 }, {}, { action: "wait", until: 500_000 }],
    [{ kind: "rate_limit", resetsAt: 0 }, {}, { action: "wait", until: 2000 }],
    [{ kind: "rate_limit", resetsAt: 2e9 }, {}, { action: "park" }],
    [{ kind: "transport" }, { waits: 2 }, { action: "wait", until: 9000 }],
    [{ kind: "transport" }, { waits: 7 }, { action: "park" }],
  ])("%j with %j", (outage, changes, step) => {
    expect(afterOutage(outage, { ...context, ...changes })).toEqual(step);
  });
});

describe("ceilings", () => {
  const nothing = { total_tokens: 0, cost_usd: 0, processes: 0, wall_time_secs: 0, storage_mb: 0 };
  test.each([
    ["max_cost_usd", "cost_usd"],
    ["max_total_tokens", "total_tokens"],
    ["max_processes", "processes"],
    ["max_wall_time_secs", "wall_time_secs"],
    ["max_storage_mb", "storage_mb"],
  ])("%s is on by default, is reached before it is exceeded, and is off at 0", (limit, meter) => {
    const [at, over] = [0, 1].map((extra) => ({ ...nothing, [meter]: DEFAULT_LIMITS[limit] + extra }));
    expect([
      reachedCeiling(at, DEFAULT_LIMITS)?.limit,
      exceededCeiling(at, DEFAULT_LIMITS),
      exceededCeiling(over, DEFAULT_LIMITS)?.limit,
    ]).toEqual([limit, undefined, limit]);
    expect(reachedCeiling(over, { ...DEFAULT_LIMITS, [limit]: 0 })).toBeUndefined();
  });
});

describe("a fingerprint", () => {
  test("ignores paths, times, ids and order", () => {
    const noise = fc.record({
      dir: fc.stringMatching(/^[a-zA-Z0-9]{1,8}$/),
      ms: fc.nat(9999),
      id: fc.uuid(),
      date: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
      line: fc.nat(999),
    });
    const parts = ({ dir, ms, id, date, line }) => [
      `Failed in /tmp/${dir}/a.js:${line} after ${ms} ms`,
      `Request ${id} at ${date.toISOString()}, pid ${ms}`,
    ];
    fc.assert(
      fc.property(noise, noise, (one, other) => fingerprint(parts(one)) === fingerprint(parts(other).reverse())),
    );
  });

  test.each([
    ['test/a.js: "adds" fails', 'test/b.js: "adds" fails'],
    ["expected 5, got 4", "expected 5, got 3"],
  ])("tells %s from %s", (one, other) => {
    expect(fingerprint([one])).not.toBe(fingerprint([other]));
  });
});
