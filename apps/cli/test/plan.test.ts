import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, until } from "../../../testing/scratch";
import { Script } from "../../../testing/script";
import { chunk, part } from "../../../testing/store";
import { World } from "./world";

const TASKS = "# Plan\n\n- [x] 1. Old\n- [ ] 2. Add tax\n- [ ] 3. Add fee\n";
const TAX = { "src/tax": "good\n", "spec/VT-TAX": "grep -qx good src/tax\n" };
const tool = (name: string, input: object) => `echo '${JSON.stringify(input)}' | "$PAWL_TOOL" ${name}`;

describe("pawl plan", () => {
  test("shows the planner's plan, saves it, and builds nothing", async () => {
    const world = new World();
    world.script.set({ planner: [{ answer: { chunks: [chunk("tax"), chunk("fee", { deps: ["tax"] })] } }] });
    const { code, stdout, stderr } = await world.text("plan", "Add tax", "--format", "mermaid");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^flowchart TD\n[\s\S]*c1 --> c2\n$/)]);
    const saved = /saved as (\S+json)/.exec(stderr)?.[1] ?? "";
    expect((await world.text("plan", "validate", saved)).stdout).toMatch(
      /fee: Add fee\n {2}after: tax[\s\S]*valid plan of 2 chunks/,
    );
    expect([world.repo.git("branch", "--format=%(refname:short)"), world.script.callCount]).toEqual(["main", 1]);
  });

  test("goes on from what a failed planner recorded", async () => {
    const world = new World();
    world.script.set({
      planner: [
        { sh: tool("record_plan_chunk", chunk("tax")) },
        { exit: 1 },
        { exit: 1 },
        { sh: tool("finalize_plan", {}) },
      ],
    });
    expect((await world.pawl("plan", "Add tax")).json.error).toMatchObject({
      code: "spec_failed",
      message: expect.stringContaining("is kept"),
    });
    expect((await world.pawl("gc")).json.kept).toEqual([
      expect.objectContaining({ reason: expect.stringContaining("unfinished") }),
    ]);
    expect((await world.pawl("plan", "Add tax")).json.chunks).toMatchObject([{ id: "tax" }]);
  });

  test("a usage limit moves it to the fallback, and what a plugin logs stays out of the JSON", async () => {
    const script = new Script();
    script.set({ planner: [{ answer: { chunks: [chunk("tax")] } }] });
    const world = new World({
      plugins: ["./spent.mjs"],
      agents: { planner: { harness: "spent", fallback: script.agent } },
    });
    world.repo.commit({
      "spent.mjs": `console.log("Loaded.");
export default { apiVersion: 1, name: "spent", run: async () => ({ failure: { kind: "rate_limit", message: "No." } }) };`,
    });
    const { json, stderr } = await world.pawl("plan", "Add tax");
    expect(json.chunks).toMatchObject([{ id: "tax" }]);
    expect(stderr).toMatch(/Loaded\.[\s\S]*fallback/);
  });

  test("import prints a plan, and a file of no known format is bad input", async () => {
    const world = new World();
    const tags = world.file("tasks.json", {
      master: { tasks: [] },
      a: { tasks: [{ id: 1, title: "A" }] },
      b: { tasks: [{ id: 2, title: "B" }] },
    });
    expect((await world.pawl("plan", "import", tags, "--tag", "b")).json.chunks).toMatchObject([
      { title: "B", files_touched: ["**"] },
    ]);
    expect((await world.text("plan", "import", world.file("tasks.md", TASKS), "--format", "mermaid")).stdout).toContain(
      "c1 --> c2",
    );
    const refused = await world.pawl("plan", "import", world.file("notes.md", "Hello"));
    expect([refused.code, refused.json.error.code]).toEqual([2, "plan_invalid"]);
  });
});

describe("planning in a run", () => {
  test("--plan takes another tool's file, and says what the import left out", async () => {
    const world = new World();
    world.script.set({ "task-2": [{ write: part("tax") }], "task-3": [{ write: part("fee") }] });
    const { json, stderr } = await world.pawl("run", "Add both", "--plan", world.file("tasks.md", TASKS));
    expect(json).toMatchObject({ status: "merged", chunk_count: 2 });
    expect(stderr).toContain("Already done, and left out: 1.");
  });

  test("a resume after failed planning keeps its facts", async () => {
    const world = new World();
    world.script.set({
      planner: [
        { sh: tool("record_plan_chunk", chunk("tax")) },
        { exit: 1 },
        { exit: 1 },
        { sh: tool("finalize_plan", {}) },
      ],
      tax: [{ write: part("tax") }],
    });
    expect((await world.pawl("run", "Add tax")).json.error.code).toBe("spec_failed");
    expect((await world.pawl("resume", "add-tax")).json.status).toBe("merged");
  });

  test("shards that are cut off and killed lose no fact, and the report shows every requirement's evidence", async () => {
    const script = new Script();
    const notebook = path.join(script.dir, "notebook");
    const planner = {
      harness: "command",
      run: `"${process.execPath}" "${import.meta.dirname}/fact-planner.mjs" "${notebook}"`,
    };
    const world = new World({ agents: { default: script.agent, planner } });
    script.set({ tax: [{ write: TAX }] });
    const rules = Array.from({ length: 16 }, (_, i) => `- AC-${String(i + 1).padStart(3, "0")}: Rule ${i + 1} holds.`);
    const killed = world.start(["run", `Add tax\n\n${rules.join("\n")}`]);
    const stray = await until(() => script.pidOfHang, "the planner to hang");
    killed.child.kill("SIGKILL");
    await killed.done;

    const { json } = await world.pawl("resume", "add-tax");
    expect([json.status, isAlive(stray)]).toEqual(["merged", false]);
    const recorded = fs.readFileSync(notebook, "utf8").trim().split("\n");
    expect(recorded).toEqual([...new Set(recorded)]);
    const [first, ...rest] = json.requirements;
    expect(first).toMatchObject({
      id: "AC-001",
      proven: true,
      targets: [{ id: "VT-TAX", chunk: "tax", with_change: "passed", without_change: "failed" }],
    });
    expect(rest.map(({ evidence_gap }) => evidence_gap)).toEqual(
      rules.slice(1).map((rule) => `Only a person sees ${rule.slice(2, 8)}.`),
    );
    expect((await world.text("status", "add-tax")).stdout).toMatch(
      /AC-001 +proven +Rule 1 holds.\n.*"VT-TAX".*passed with the change, failed without it\n +AC-002 +no test.*\n +Evidence gap: Only a person/,
    );
  });
});
