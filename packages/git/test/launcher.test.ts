// git is started through a shell that stays open, which must change nothing that a caller sees.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { scratchDir } from "../../../testing/scratch";
import { Git } from "../src/plumbing";

afterEach(() => vi.unstubAllEnvs());

async function emptyRepository(name = "repo") {
  const cwd = path.join(scratchDir(), name);
  fs.mkdirSync(cwd);
  const git = new Git({ cwd });
  await git.run(["init", "--quiet"]);
  return git;
}

const shellCode = fc.constantFrom(
  "'",
  '"',
  "\\",
  "\n",
  "$HOME",
  "$(echo a)",
  "`echo a`",
  ";",
  "*",
  "%s",
  " ",
  "é",
  "-",
);
const text = fc.string({ unit: fc.oneof(shellCode, fc.string({ maxLength: 2 })) });

test("arguments, variables and folders stay text", async () => {
  const git = await emptyRepository("it's $(a) `b`\n");
  await fc.assert(
    fc.asyncProperty(text, async (value) => {
      const get = ["config", "-z", "--get", "a.b"];
      expect(await git.list(["-c", `a.b=${value}`, ...get])).toEqual([value]);
      expect(await git.list(["--config-env=a.b=VALUE", ...get], { env: { VALUE: value } })).toEqual([value]);
    }),
  );
  expect(await git.text(["rev-parse", "--show-toplevel"])).toBe(git.context.cwd);
});

test("any bytes go in and come out whole, in calls that overlap", async () => {
  const git = await emptyRepository();
  const inputs = fc.array(fc.uint8Array({ maxLength: 6000, size: "max" }), { maxLength: 5 });
  const roundTrip = async (input: Uint8Array) => {
    const id = await git.text(["hash-object", "-w", "--stdin"], { input });
    expect((await git.run(["cat-file", "blob", id])).stdout.equals(input)).toBe(true);
  };
  await fc.assert(
    fc.asyncProperty(inputs, async (all) => void (await Promise.all(all.map(roundTrip)))),
    { numRuns: 25 },
  );
  await roundTrip(Buffer.alloc(3_000_000, "ab\0\n"));
});

test("a call sees the environment of now, and no variable of an earlier call", async () => {
  const git = await emptyRepository();
  const show = ["-c", 'alias.show-it=!echo "[$ONE$TWO]"', "show-it"];
  expect(await git.text(show, { env: { ONE: "1" } })).toBe("[1]");
  expect(await git.text(show)).toBe("[]");
  vi.stubEnv("TWO", "2");
  expect(await git.text(show)).toBe("[2]");
  expect(await git.text(show, { env: { TWO: undefined } })).toBe("[]");
});

test("a failure has git's words, and one that is killed or cannot start is no answer", async () => {
  const git = await emptyRepository();
  await expect(git.run(["cat-file", "blob", "nothing"])).rejects.toThrow(/git cat-file failed: fatal: .*nothing/);
  const killed = await git.run(["-c", "alias.end=!kill -9 $PPID", "end"], { answers: [-1] });
  expect(killed.exitCode).toBe(-1);
  await expect(git.with({ cwd: path.join(git.context.cwd, "gone") }).run(["version"])).rejects.toThrow(/ENOENT/);
  await expect(git.run(["config", "a.b", "c\0d"])).rejects.toThrow(/null bytes/);
  expect(await git.text(["version"])).toMatch(/^git version/);
});

test("git runs once whatever its status, and gets variables that a shell would drop", async () => {
  const git = await emptyRepository();
  for (const status of [127, 255]) {
    const alias = `alias.count=!printf x >> runs; exit ${status}`;
    expect((await git.run(["-c", alias, "count"], { answers: [status] })).exitCode).toBe(status);
  }
  expect(fs.readFileSync(path.join(git.context.cwd, "runs"), "utf8")).toBe("xx");
  vi.stubEnv("my-value", "1");
  expect(await git.text(["--config-env=a.b=my-value", "config", "--get", "a.b"])).toBe("1");
});
