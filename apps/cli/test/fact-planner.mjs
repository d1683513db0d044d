// A planner that uses only $PAWL_TOOL. Some of its calls are cut off, and one hangs until Pawl is killed.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const { PAWL_TOOL, PAWL_ATTEMPT } = process.env;
const [notebook] = process.argv.slice(2);
const use = (args, input) => JSON.parse(execFileSync(PAWL_TOOL, args, { input: JSON.stringify(input) }));
const { segment, missing } = use([], {});

const steps = {
  coverage: missing.map((hole) => {
    const [id] = hole.split(" ");
    if (hole.includes("its files")) return ["record_plan_requirement", { id, files: ["src/tax"] }];
    if (id !== "AC-001")
      return ["record_plan_evidence_gap", { requirement_id: id, description: `Only a person sees ${id}.` }];
    return ["record_plan_verification_target", { id: "VT-TAX", file: "spec/VT-TAX", requirement_ids: [id] }];
  }),
  finalize: [
    [
      "record_plan_chunk",
      { id: "tax", title: "Tax", brief: "Add tax.", files_touched: ["src/tax"], verification_target_ids: ["VT-TAX"] },
    ],
    ["finalize_plan", {}],
  ],
}[segment];

for (const [index, [tool, input]] of (steps ?? []).entries()) {
  if (index === 3 && PAWL_ATTEMPT % 3 === 0) {
    console.log(JSON.stringify({ type: "failure", kind: "output_limit" }));
    break;
  }
  if (index === 2 && PAWL_ATTEMPT === "4") {
    fs.writeFileSync(path.join(path.dirname(notebook), "hanging"), String(process.pid));
    while (fs.existsSync(notebook)) await new Promise((resolve) => setTimeout(resolve, 100));
  }
  use([tool], input);
  fs.appendFileSync(notebook, `${tool} ${input.id ?? input.requirement_id}\n`);
}
