import { expect, test } from "vitest";
import { ScratchRepo } from "../../../testing/scratch";
import { Script } from "../../../testing/script";
import { BREAK_PRICE, chunk, MEND_PRICE, part, STORE } from "../../../testing/store";
import { run } from "../src";

function project(config = {}) {
  const script = new Script();
  const repo = new ScratchRepo({
    ...STORE,
    ".gitignore": "node_modules\n.env*\n*.log\n",
    "pawl.yaml": JSON.stringify({ ...script.config, review: false, ...config }),
  });
  const build = (files_touched: string[]) =>
    run({ repo: repo.dir, intent: "Add a", plan: { chunks: [chunk("a", { files_touched })] } });
  return { script, repo, build, landed: () => repo.git("diff", "--name-only", repo.base, "main").split("\n") };
}

test("an ignored file lands if the plan names it, unless it is a copy; ** names none", async () => {
  const { script, repo, build, landed } = project({ copy: [".env"] });
  repo.write({ ".env": "A=1\n" });
  const ignored = [".env", ".env.example", ".env.local", "samples/one.log", "node_modules/a/b.js"];
  script.set({ a: [{ write: { ...part("a"), ...Object.fromEntries(ignored.map((file) => [file, "B=\n"])) } }] });
  const report = await build(["**", "**/*.js", ".env", ".env.example", "samples/*.log"]);
  expect([report.status, landed()]).toEqual(["merged", [".env.example", "samples/one.log", "spec/a", "src/a"]]);
  expect(report.chunks[0].warnings).toEqual([expect.stringMatching(/ignores \.env\.local, by.*line 2 of \.gitignore/)]);
});

test("the coder's next attempt and the owner are told of an ignored file and of a nested repository", async () => {
  const { script, build, landed } = project();
  const write = { "src/sample.log": "", "src/tool/main": "", ...BREAK_PRICE };
  script.set({ a: [{ write, sh: "git init -q src/tool" }, { write: MEND_PRICE }] });
  const report = await build(["src/**"]);
  expect(landed()).toEqual(["src/tool/main"]);
  for (const told of [script.calls("a")[1].prompt, report.chunks[0].warnings.join("\n")])
    expect(told).toMatch(/src\/tool\/\.git is left out.*ignores src\/sample\.log, by the rule "\*\.log"/s);
});

test("a coder whose earlier work breaks `setup` is told that, and not that it conflicts", async () => {
  const { script, build, landed } = project({ setup: "test ! -e src/breaks-setup" });
  script.set({ a: [{ write: { ...part("a"), "src/breaks-setup": "" } }, { write: part("a") }] });
  await build(["**"]);
  expect(landed()).toEqual(["spec/a", "src/a"]);
  const { prompt } = script.calls("a")[1];
  expect(prompt).toContain("With its changes the project's `setup` command fails, so this directory is without them.");
  expect(prompt).not.toContain("do not apply");
});
