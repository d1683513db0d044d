import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { currentFacts } from "@pawl/events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reduceFacts } from "../src/shards/reduce";
import { splitIntoShards } from "../src/shards/split";
import { type Fact, nameOf } from "../src/store/facts";
import { ac, answers, diligent, diligentSteps, fails, intentWith, perform, planOf, type Turn, world } from "./world";

function factsOnDisk(file: string): string[] {
  const records = fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const facts = currentFacts<{ fact: Fact }>(records.filter(({ type }) => type === "fact_recorded"));
  return facts.map(({ payload: { fact } }) => `${fact.kind} ${nameOf(fact)}`);
}

test("60 requirements give one plan, however the calls are cut off, ordered and killed", async () => {
  const expected = planOf(await world({ intent: intentWith(60) }).plan(diligent));
  expect(expected.chunks.map(({ verification_targets }) => verification_targets[0].requirement_ids.length)).toEqual(
    Array(12).fill(5),
  );
  const fate = fc.record({ pause: fc.nat(15), cutAfter: fc.option(fc.nat(5), { freq: 2 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(fate, { minLength: 40, maxLength: 40 }), fc.nat(17), async (fates, killAt) => {
      const { plan, turns, storeDir } = world({ intent: intentWith(60) });
      const finished = new Set<string>();
      let [running, mostRunning] = [0, 0];
      const script = async (turn: Turn) => {
        const index = turns.indexOf(turn);
        const { pause = 0, cutAfter = null } = fates[index] ?? {};
        const name = turn.key.replace(/-\d+$/, "");
        expect(finished).not.toContain(name);
        mostRunning = Math.max(mostRunning, ++running);
        const steps = diligentSteps(turn);
        // The fifth cut-off in a row with nothing recorded would rightly end planning.
        const allowed = index === killAt ? 1 : Number(turn.key.split("-").at(-1)) > 3 ? null : cutAfter;
        await perform(turn, steps.slice(0, allowed ?? undefined));
        await sleep(pause);
        running--;
        if (turn.segment === "coverage" && ((await turn.use("")).missing as string[]).length === 0) finished.add(name);
        if (index === killAt) throw new Error("killed");
        return allowed !== null && allowed < steps.length ? fails("output_limit") : undefined;
      };
      await expect(plan(script)).rejects.toThrow("killed");
      expect(planOf(await plan(script))).toEqual(expected);
      expect(mostRunning).toBeGreaterThan(1);
      expect(mostRunning).toBeLessThanOrEqual(4);
      const facts = factsOnDisk(path.join(storeDir, "plan.jsonl"));
      expect([facts.length, new Set(facts).size]).toEqual([60 + 12 + 2 + 12, 86]);
    }),
    { numRuns: 6 },
  );
});

test("segments come in order, and their decisions reach the briefs that they bear on", async () => {
  const { plan, keys } = world({ intent: intentWith(9) });
  const [first, second] = planOf(await plan(diligent)).chunks;
  expect(keys()).toEqual(["shard-1-1", "shard-2-1", "shard-3-1", "decisions-1", "policy-1", "finalize-1"]);
  expect(first.brief).toMatch(/Cart \(reuse, src\/cart.js\)[\s\S]*Fake the rate service/);
  expect(second.brief).not.toContain("Cart");
  expect(second.files_touched).toEqual(["src/g2.js", "test/g2.test.js"]);
});

test("a repair call is asked for the missing facts alone, and a fruitless cut-off halves what is asked", async () => {
  const { plan, turns } = world({ intent: intentWith(9) });
  await plan(async (turn) => {
    if (turn.key === "shard-1-1") return fails("output_limit");
    if (turn.key !== "shard-1-3") return diligent(turn);
    expect((await turn.use("record_plan_requirement", { id: "AC-001" })).error).toMatch(/Duplicate/);
    return perform(turn, diligentSteps({ ...turn, scope: ["AC-003"] }));
  });
  const calls = turns.filter(({ key }) => key.startsWith("shard-1"));
  expect(calls.map(({ scope }) => scope.map((id) => Number(id.slice(3))))).toEqual([[1, 2, 3, 4], [1, 2], [3, 4], [4]]);
  expect(calls[3].prompt.split("Still missing")[1].match(/AC-\d+/g)).toEqual(["AC-004", "AC-004"]);
});

test("a shard that records nothing fails planning, and later only it and the rest are run", async () => {
  const { plan, keys, turns } = world({ intent: intentWith(12) });
  const result = await plan((turn) => (turn.key.startsWith("shard-2") ? answers({}) : diligent(turn)));
  expect(result).toMatchObject({
    outcome: "invalid",
    faults: expect.arrayContaining([expect.stringContaining("AC-005 has no verification target")]),
  });
  const before = turns.length;
  planOf(await plan(diligent));
  expect(keys().slice(before)).toEqual(["shard-2-3", "decisions-1", "policy-1", "finalize-1"]);
});

test("shards that disagree on a target are not merged until a call settles it", async () => {
  const { plan, turns } = world({ intent: intentWith(9) });
  const disagreeing = (turn: Turn) => {
    const steps = JSON.stringify(diligentSteps(turn));
    if (turn.key.startsWith("conflicts")) return answers({});
    return perform(turn, JSON.parse(turn.key === "shard-2-1" ? steps.replace("g1.test.js", "other.test.js") : steps));
  };
  expect((await plan(disagreeing)).outcome).toBe("invalid");
  expect(turns.at(-1)?.scope).toEqual([1, 2, 3, 4, 5].map(ac));
  expect(turns.at(-1)?.prompt).toContain(
    "VT-G1 was recorded with more than one file: test/g1.test.js and test/other.test.js",
  );
  expect(planOf(await plan(diligent)).chunks[0].verification_targets[0].file).toBe("test/g1.test.js");
});

test("an intent with no list gets its requirements from the first call, even a cut-off one", async () => {
  const { plan, keys } = world();
  const result = await plan(async (turn) => {
    if (turn.segment !== "compact") return diligent(turn);
    const numbers = turn.key === "compact-1" ? [1, 2, 3, 4, 5, 6, 7, 8, 9] : [10];
    await perform(
      turn,
      numbers.map((n) => ["record_plan_requirement", { id: ac(n), text: `Rule ${n}.` }]),
    );
    return turn.key === "compact-1" ? fails("output_limit") : undefined;
  });
  expect(planOf(result).requirements.map(({ text }) => text)).toEqual(
    Array.from({ length: 10 }, (_, i) => `Rule ${i + 1}.`),
  );
  expect(keys().slice(0, 3)).toEqual(["compact-1", "compact-2", "shard-1-1"]);
});

test("planning ends at 128 calls, and work that cannot fit is refused before the first", async () => {
  const { plan, turns } = world();
  const result = await plan(async (turn) => {
    await perform(turn, [["record_state_flow", { name: turn.key, description: "More." }]]);
    return fails("output_limit");
  });
  expect([result.outcome, turns.length]).toEqual(["invalid", 128]);
  const huge = world({ intent: intentWith(500) });
  expect(await huge.plan(diligent)).toMatchObject({ faults: [expect.stringContaining("Split the request")] });
  expect(huge.turns).toEqual([]);
});

test("scouts run side by side, are stopped at their read budget, and inform the shards", async () => {
  const { plan, turns } = world({ intent: intentWith(9), hasScout: true });
  let steps = 0;
  const result = await plan(async (turn) => {
    if (turn.role !== "scout") return diligent(turn);
    while (turns.length < 2) await sleep(1);
    if (turn.key === "scout-design-1") return { ended: "finished", text: "Money is in cents." };
    await perform(turn, [["record_target_surface", { path: "src/cart.js", role: "implementation", note: "Totals." }]]);
    for (; !turn.signal.aborted; steps++) turn.onActivity?.("Read src/cart.js");
    return { ended: "cancelled", text: "" };
  });
  expect([result.outcome, steps, turns.filter(({ role }) => role === "scout").length]).toEqual(["planned", 61, 2]);
  expect(turns[2].prompt).toMatch(/Money is in cents[\s\S]*src\/cart.js/);
});

test("planning goes on without a scout that fails", async () => {
  const { plan, turns } = world({ intent: intentWith(9), hasScout: true });
  planOf(await plan((turn) => (turn.role === "scout" ? fails("exit") : diligent(turn))));
  expect(turns.filter(({ role }) => role === "scout")).toHaveLength(4);
});

test("a shard holds at most 4 requirements and about 10 tool calls", () => {
  const texts = ["", "", "", "", "", "VT-A VT-B VT-C VT-D", "VT-E VT-F VT-G", ""];
  const shards = splitIntoShards(texts.map((text, i) => ({ id: String(i), text })));
  expect(shards.map((ids) => ids.join(""))).toEqual(["0123", "45", "67"]);
});

const target = (id: string, requirement: string, more = {}): Fact => ({
  kind: "target",
  entry: { id, command: "test", file: "a.test.js", requirement_ids: [requirement], states: [], ...more },
});

test("the reduce strips shard prefixes and unites equal targets", () => {
  expect(
    reduceFacts([
      [target("VT-SHARD-2-A", "AC-2", { states: ["full"] })],
      [target("VT-SHARD-1-VT-A", "AC-1", { states: ["empty"] })],
    ]),
  ).toEqual({
    facts: [target("VT-A", "", { requirement_ids: ["AC-1", "AC-2"], states: ["empty", "full"] })],
    conflicts: [],
  });
});

test.each([{ command: "e2e" }, { file: "b.test.js" }, { scope: "unit" }])(
  "the reduce fails closed on %j",
  (difference) => {
    const { facts, conflicts } = reduceFacts([[target("VT-A", "AC-1")], [target("VT-A", "AC-2", difference)]]);
    expect([facts, conflicts]).toEqual([[], [expect.stringContaining(Object.keys(difference)[0])]]);
  },
);

test("the reduce gives one result in any order, and reducing it again changes nothing", () => {
  const fact = fc
    .tuple(
      fc.constantFrom("VT-A", "VT-SHARD-3-A", "VT-B", "VT-C"),
      fc.constantFrom("AC-1", "AC-2", "AC-3"),
      fc.constantFrom({}, {}, {}, { file: "b.test.js" }),
    )
    .map((parts) => target(...parts));
  const orders = fc
    .array(fc.array(fact, { maxLength: 3 }))
    .chain((stores) => fc.tuple(fc.constant(stores), fc.shuffledSubarray(stores, { minLength: stores.length })));
  fc.assert(
    fc.property(orders, ([stores, shuffled]) => {
      const reduced = reduceFacts(stores);
      expect(reduceFacts(shuffled)).toEqual(reduced);
      expect(reduceFacts([reduced.facts, ...stores])).toEqual(reduced);
    }),
  );
});
