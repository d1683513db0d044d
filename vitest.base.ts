import fs from "node:fs";
import { inspect } from "node:util";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type Reporter, type TestSpecification } from "vitest/node";

// Run by itself, a test imports sibling packages from their source, so it needs no build. Turbo builds them first, and
// a build loads in a fraction of the time.
const isBuilt = Boolean(process.env.TURBO_HASH);
const conditions = isBuilt ? ["node"] : ["pawl-source", "node"];

// The JSON report leaves out an error that belongs to no test, such as a file whose worker did not start.
const otherErrors: Reporter = {
  onTestRunEnd(_files, errors) {
    fs.mkdirSync("node_modules/.cache", { recursive: true });
    fs.writeFileSync("node_modules/.cache/test-errors.json", JSON.stringify(errors.map((error) => inspect(error))));
  },
};

// Vitest starts with the longest files. These are short and take minutes, so one would run alone at the end.
const SHORT_AND_SLOW = /\/recovery\/(kill-\w+|faults)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SHORT_AND_SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    root: process.cwd(),
    include: ["test/**/*.test.ts"],
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
    setupFiles: [new URL("testing/setup.ts", import.meta.url).pathname],
    // Generous, since tests run real programs on machines of any speed; no test asserts on time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // More than the cores, since tests spend part of their time waiting for other programs.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    reporters: ["default", "json", otherErrors],
    outputFile: { json: "node_modules/.cache/test-results.json" },
  },
});
