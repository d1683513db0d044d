import { defineConfig } from "vitest/config";

// Tests import sibling packages from their source, so they need no build.
const conditions = ["pawl-source", "node"];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    root: process.cwd(),
    include: ["test/**/*.test.ts"],
    setupFiles: [new URL("testing/setup.ts", import.meta.url).pathname],
    // Generous, since tests run real programs on machines of any speed; no test asserts on time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // More than the cores, since tests spend part of their time waiting for other programs.
    maxWorkers: 3,
    reporters: ["default", "json"],
    outputFile: { json: "node_modules/.cache/test-results.json" },
  },
});
