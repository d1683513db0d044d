import { expect, test } from "vitest";
import { project } from "../project";

const CHECKS = 'checks: { build: "true" }\n';

test.each(["sandbox: off", "notify: ./mine.sh", "plugins: [./mine.mjs]", "limits: { max_cost_usd: 0 }"])(
  "an agent cannot give later runs `%s`, and an owner is warned",
  async (line) => {
    const { judge } = await project({ "pawl.yaml": CHECKS }, { checks: { build: "true" } });
    const severities = async (request) =>
      (await judge({ "pawl.yaml": `${CHECKS}${line}\n` }, request)).findings.map(({ severity }) => severity);
    expect([await severities({ strict: true }), await severities({})]).toEqual([["block"], ["warn"]]);
  },
);
