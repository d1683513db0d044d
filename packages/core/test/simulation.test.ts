import assert from "node:assert/strict";
import { expect, test } from "vitest";
import { activeEffects, reportOf } from "../src/internal";
import { Schedule } from "./simulation/schedule";

const SCHEDULES = 3000;
const FIRST_SEED = Number(process.env.PAWL_TEST_SEED ?? 1) * SCHEDULES;

function checkInvariants(schedule: Schedule): void {
  const { state, model } = schedule;
  const report = reportOf(state, { isOwned: false });
  const inSource = model.commits.get(model.source);

  // 1 and 2: the source moves once at most, to a tree that passed, whatever the agents said.
  assert.deepEqual(model.landings, report.merged ? [report.final_commit] : []);
  assert.equal(report.merged, report.status === "merged");
  assert.ok(![...inSource].some((change) => model.bad.has(change)), "a bad change landed");

  // A change to an old test lands only if someone granted exactly that, and a weakened one never does.
  assert.ok(
    model.landedTestChanges.every((id) => model.granted.has(id)),
    "a test change landed that no one ruled on",
  );
  assert.ok(![...inSource].some((change) => model.testChanges.get(change) === "weakened"), "a weakened test landed");
  if (report.merged)
    assert.ok(!report.amendments.some(({ status }) => status === "waiting"), "an amendment still waits");

  // 3: the report names every branch that holds work.
  for (const branch of model.branches.keys())
    assert.ok(report.branches_preserved.includes(branch), `${branch} is not named`);

  // 4: what the owner committed is still there.
  assert.ok(
    model.ownerChanges.every((change) => inSource.has(change)),
    "an owner's commit was lost",
  );

  // 5: the log alone gives the report.
  assert.deepEqual(reportOf(schedule.replay(), { isOwned: false }), report);

  // 6: nothing is under way, and the meters held.
  assert.deepEqual(activeEffects(state), []);
  const { max_processes } = state.settings.limits;
  assert.ok(max_processes === 0 || report.resources.processes <= max_processes, "more calls than the ceiling");
  assert.equal(report.resources.cost_usd, report.resources.processes);
  const isProposed = report.status === "ready" && report.pr_url;
  assert.ok(report.merged || isProposed || (report.failure && report.next), "no reason, or no next step");
}

async function simulate(seed: number, statuses: Set<string>, rulings: Set<string>): Promise<void> {
  const schedule = new Schedule(seed);
  for (let stops = 0; stops < 4; schedule.resume()) {
    await schedule.session();
    if (!schedule.state.stopped) continue;
    stops++;
    statuses.add(schedule.state.stopped.status);
    checkInvariants(schedule);
    for (const { amendments } of schedule.state.chunks.values())
      for (const { status, ruled_by = "no one" } of amendments) rulings.add(`${status}, ${ruled_by}`);
    if (schedule.model.landedTestChanges.some((id) => id.includes("+"))) rulings.add("granted at the final gate");
    if (schedule.state.landed) return;
  }
}

test(`the invariants hold under ${SCHEDULES} seeded schedules`, async () => {
  const statuses = new Set<string>();
  const rulings = new Set<string>();
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
    await simulate(seed, statuses, rulings).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
  // The schedules must reach every way of stopping, or they prove little. A chunk's conflict only sends it back.
  expect([...statuses].sort()).toEqual([
    "blocked",
    "cancelled",
    "chunk_failed",
    "chunk_floor_blocked",
    "circuit_breaker",
    "escalated",
    "floor_blocked",
    "merge_conflict",
    "merged",
    "pipeline_error",
    "ready",
    "rollback_conflict",
    "verify_failed",
  ]);
  expect([...rulings].sort()).toEqual([
    "granted at the final gate",
    "granted, decider",
    "granted, owner",
    "refused, decider",
    "refused, owner",
    "refused, rules",
    "waiting, no one",
  ]);
}, 600_000);
