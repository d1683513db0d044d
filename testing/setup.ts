// Runs before every test file: keeps tests away from the developer's git config and Pawl state, and seeds property tests.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-test-home-")));
fs.writeFileSync(path.join(home, "gitconfig"), "[user]\nname = Owner\nemail = owner@example.com\n");

process.env.GIT_CONFIG_GLOBAL = path.join(home, "gitconfig");
process.env.GIT_CONFIG_NOSYSTEM = "1";
process.env.XDG_STATE_HOME = path.join(home, "state");
// No test uses TLS, and reading extra certificates can triple the start-up time of each Node process.
delete process.env.NODE_EXTRA_CA_CERTS;
for (const name of Object.keys(process.env)) {
  // A nested package manager would take these as its own settings.
  if (/^npm_(config|package|lifecycle)_/i.test(name) && !/registry|cafile|proxy/i.test(name)) delete process.env[name];
}

fc.configureGlobal({ seed: Number(process.env.PAWL_TEST_SEED ?? 1) });

afterAll(() => fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
