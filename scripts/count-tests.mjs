// Adds up every package's test results into CI's closing line: node scripts/count-tests.mjs FAILED_STEPS
import fs from "node:fs";
import path from "node:path";
import { root } from "./pnpm.mjs";

const written = (name) =>
  ["packages", "apps"]
    .flatMap((group) => fs.readdirSync(path.join(root, group)).map((one) => path.join(root, group, one)))
    .map((folder) => path.join(folder, "node_modules/.cache", name))
    .filter((file) => fs.existsSync(file))
    .flatMap((file) => JSON.parse(fs.readFileSync(file, "utf8")));

const results = written("test-results.json");
const sum = (key) => results.reduce((total, result) => total + result[key], 0);
const passed = sum("numPassedTests");
// A step can fail with no failing test, as the linter does.
const failed = Math.max(sum("numFailedTests"), Number(process.argv[2]));
const skipped = sum("numPendingTests");

// The end of a long log is often all that is kept, so the failures are named again there.
for (const file of results.flatMap((result) => result.testResults).filter(({ status }) => status === "failed")) {
  console.log(`FAILED ${path.relative(root, file.name)} ${file.message}`);
  for (const test of file.assertionResults.filter(({ status }) => status === "failed")) {
    console.log(`  ${test.fullName}\n${test.failureMessages.join("\n").slice(0, 1500).replace(/^/gm, "    ")}`);
  }
}
for (const error of written("test-errors.json")) console.log(`FAILED outside any test: ${error.slice(0, 1500)}`);

console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
process.exit(failed === 0 && passed > 0 ? 0 : 1);
