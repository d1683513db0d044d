import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { type ScratchRepo, scratchDir, writeFiles } from "../../../../testing/scratch";
import { PAWL, start, store } from "./project";

/** A machine whose only agents are scripts that print a version. */
function machine(...clis: string[]) {
  const home = scratchDir();
  const git = (process.env.PATH ?? "")
    .split(":")
    .map((dir) => path.join(dir, "git"))
    .find(fs.existsSync);
  fs.symlinkSync(git ?? "", path.join(home, "git"));
  for (const cli of clis) fs.writeFileSync(path.join(home, cli), "#!/bin/sh\necho version 9.8.7\n", { mode: 0o755 });
  return { HOME: home, PATH: home };
}

const pawl = (repo: ScratchRepo, env: NodeJS.ProcessEnv, ...args: string[]) => start([...PAWL, ...args], repo.dir, env);

test("init picks an installed agent and names the others, or says that there is none", async () => {
  const repo = store({});
  expect((await pawl(repo, machine("pi", "codex"), "init", "--force")).stdout).toContain("codex (also installed: pi)");
  expect(repo.read("pawl.yaml")).toContain("harness: codex");
  expect((await pawl(repo, machine(), "init", "--force")).stdout).toContain("no agent's CLI was found");
});

test("doctor shows each agent's version and the key that would be billed, without its value", async () => {
  const env = { ...machine("claude", "codex", "pi"), ANTHROPIC_API_KEY: "the-key-itself" };
  writeFiles(env.HOME, { ".claude/.credentials.json": "{}" });
  const repo = store({ sandbox: "off", agents: { reviewer: { harness: "codex" } } });
  const { code, stdout, stderr } = await pawl(repo, env, "doctor", "--quick");
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /warn +agents +planner, code: claude 9\.8\.7\. ANTHROPIC_API_KEY .* in place of your subscription/,
  );
  expect(stdout).toMatch(/ok +agents +reviewer: codex 9\.8\.7\. No key/);
  expect(stdout).toContain("codex reports no cost");
  expect(stdout).toContain("Installed, not used: pi 9.8.7");
  expect(stdout + stderr).not.toContain("the-key-itself");
});

test("doctor fails for a fallback that is not installed", async () => {
  const repo = store({ sandbox: "off", agents: { code: { harness: "pi", fallback: { harness: "gemini" } } } });
  const { code, stdout } = await pawl(repo, machine("pi"), "doctor", "--quick");
  expect(code).toBe(1);
  expect(stdout).toMatch(/fail +agents +code's fallback: gemini\. .*not on PATH/);
});

test("doctor looks for the program that an agent's `run` starts, and runs none of it", async () => {
  const env = machine("mine", "my agent");
  const statuses = {
    "nosuch --go": "fail",
    "MODE=fast exec /no/such": "fail",
    "~/git-missing": "fail",
    "./made-by-setup": "warn",
    "mine > ran": "ok",
    '"$HOME/my agent" --go': "ok",
    "cd tools && ./agent": "ok",
    "$(echo > ran)mine": "ok",
    "PATH=/elsewhere other": "ok",
    $PAWL_TOOL: "ok",
    "$TOOLS/mine": "ok",
  };
  const chain = Object.keys(statuses).reduceRight(
    (fallback, run) => ({ harness: "command", run, fallback }),
    undefined,
  );
  const repo = store({ sandbox: "off", env: { TOOLS: "$HOME" }, agents: { default: chain } });
  const { code, stdout } = await pawl(repo, env, "doctor", "--quick", "--json");
  const findings = JSON.parse(stdout).findings.filter(({ name }) => name === "agents");
  expect([code, findings.map(({ status }) => status)]).toEqual([1, Object.values(statuses)]);
  expect(findings[0].message).toMatch(/`nosuch`.*Install it/);
  expect(fs.existsSync(path.join(repo.dir, "ran"))).toBe(false);
});

test.each([
  ["has another API version", "apiVersion: 2, run() {}", 2, /apiVersion is 2/],
  ["throws", 'apiVersion: 1, run() { throw new Error("no licence"); }', 1, /"mine" threw an error: no licence/],
  [
    "hangs with a timer running",
    "apiVersion: 1, run: () => new Promise(() => setInterval(() => {}, 100))",
    1,
    /"mine" hung/,
  ],
])("a plugin that %s ends the run with a clear error", async (_, body, exitCode, message) => {
  const limits = { chunk_timeout_secs: 1, max_recode_per_chunk: 0 };
  const repo = store({ sandbox: "off", limits, plugins: ["./mine.mjs"], agents: { default: { harness: "mine" } } });
  repo.commit({ "mine.mjs": `export default { name: "mine", ${body} };` });
  const { code, stdout, stderr } = await pawl(
    repo,
    { PATH: process.env.PATH, HOME: scratchDir() },
    "run",
    "Add tax",
    "--no-plan",
  );
  expect(stdout + stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(exitCode);
});
