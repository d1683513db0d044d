import fs from "node:fs";
import path from "node:path";
import { Repository } from "@pawl/git";
import { expect, onTestFinished, test } from "vitest";
import { ScratchRepo, scratchDir, writeFiles } from "../../../testing/scratch";
import { detectProject } from "../src/detect/detect";
import { BUILT_IN_TOOLCHAINS } from "../src/toolchains/built-in";
import { SetupError } from "../src/workspace/checkout";
import { Workspace } from "../src/workspace/workspace";

async function open(config, files = {}, onWarning?) {
  const user = new ScratchRepo({
    "a.txt": "a\n",
    "package.json": "{}\n",
    ".gitignore": "node_modules\n.env\ndist\n",
    ...files,
  });
  const counter = path.join(scratchDir(), "counter");
  fs.writeFileSync(counter, "");
  const options = {
    repo: await Repository.open(user.dir),
    config,
    onWarning,
    dir: scratchDir(),
    env: { ...process.env, COUNTER: counter },
  };
  const reopen = async () => {
    const workspace = await Workspace.open(options);
    onTestFinished(() => workspace.close());
    return workspace;
  };
  return { user, reopen, counted: () => fs.readFileSync(counter, "utf8") };
}

const INSTALL = 'printf x >> "$COUNTER"; mkdir node_modules; echo good > node_modules/dep';
const sh = async (checkout, command) => (await checkout.run({ command })).stdout.trim();
const changed = async (workspace, base, tree) =>
  (await workspace.repo.changes(base, tree)).map((change) => change.path);

test("setup runs again only when a manifest changes", async () => {
  const { user, reopen, counted } = await open({ setup: INSTALL });
  const workspace = await reopen();
  await workspace.use(user.base, async () => {});
  expect(
    await workspace.use(user.commit({ "a.txt": "b\n" }), (checkout) => sh(checkout, "cat a.txt node_modules/dep")),
  ).toBe("b\ngood");
  expect(counted()).toBe("x");
  await workspace.use(user.commit({ "package.json": '{"a":1}' }), async () => {});
  expect(counted()).toBe("xx");
});

test("a setup that builds from the source runs for each tree, and the user is told once", async () => {
  const warnings = [];
  const { user, reopen } = await open({ setup: "mkdir dist; cat *.txt > dist/out" }, {}, (text) => warnings.push(text));
  const workspace = await reopen();
  await workspace.use(user.base, async () => {});
  for (const text of ["b", "c"])
    expect(await workspace.use(user.commit({ "a.txt": text }), (checkout) => sh(checkout, "cat dist/out"))).toBe(text);
  expect(warnings).toEqual([expect.stringContaining("builds dist/out")]);
});

test.each([
  "echo evil > node_modules/dep",
  "cp -p node_modules/dep ../scratch/t; echo evil > node_modules/dep; touch -r ../scratch/t node_modules/dep",
  "echo evil > node_modules/more; mkdir -p dist empty/folder; echo evil > dist/x; echo evil > .env",
  "git update-index --assume-unchanged a.txt; echo evil > a.txt; chmod +x package.json",
  "rm a.txt; mkdir a.txt; echo evil > a.txt/inner; git init -q nested",
  "git config alias.x evil; git checkout -qb other; echo evil > ../scratch/file; echo evil > ../cache/file",
])("nothing of `%s` reaches the next user of the checkout", async (meddle) => {
  const { user, reopen } = await open({ setup: INSTALL });
  const workspace = await reopen();
  const describe = (checkout) =>
    sh(
      checkout,
      "find . ../scratch -name .git -prune -o -print | sort; grep -rl evil . ../scratch ../cache; git status -sb",
    );
  const fresh = await workspace.use(user.base, describe);
  await workspace.use(user.base, async (checkout) =>
    expect((await checkout.run({ command: meddle })).exitCode).toBe(0),
  );
  expect(await workspace.use(user.base, describe)).toBe(fresh);
});

test("what setup and copy left is not in a snapshot, unless it was edited", async () => {
  const setup =
    "echo new >> package.json; echo new >> a.txt; ln -s /nowhere linked; mkdir node_modules; touch node_modules/dep";
  const { user, reopen } = await open({ setup, copy: [".env"] });
  user.write({ ".env": "KEY=1\n" });
  const workspace = await reopen();
  const tree = await workspace.use(user.base, async (checkout) => {
    expect([await sh(checkout, "cat .env"), await checkout.changedTrackedFiles()]).toEqual(["KEY=1", []]);
    writeFiles(checkout.dir, { ".gitignore": "", "a.txt": "mine\n", ".env": "KEY=2\n" });
    return checkout.snapshot();
  });
  expect(await changed(workspace, user.base, tree)).toEqual([".gitignore", "a.txt"]);
});

test("each checkout has its own ports and id, and teardown sees them", async () => {
  const { user, reopen, counted } = await open({
    env: { DB: "shop_$PAWL_CHECKOUT_ID" },
    teardown: 'echo "$DB" >> "$COUNTER"',
  });
  const workspace = await reopen();
  const [outer, inner] = await workspace.use(user.base, async (one) => [
    one.env,
    await workspace.use(user.base, async (other) => other.env),
  ]);
  expect(Math.abs(outer.PAWL_PORT - inner.PAWL_PORT)).toBeGreaterThanOrEqual(10);
  expect(outer.DB).toMatch(/^shop_[a-z0-9]+$/);
  expect(counted()).toBe(`${inner.DB}\n${outer.DB}\n`);
  expect(inner.DB).not.toBe(outer.DB);
});

test("a held checkout outlasts its workspace", async () => {
  const { user, reopen } = await open({});
  const first = await reopen();
  await first.use(user.base, (checkout) => sh(checkout, "echo work > b.txt"), { hold: "attempt-1" });
  await first.close();
  const second = await reopen();
  expect(await changed(second, user.base, await second.held("attempt-1").snapshot())).toEqual(["b.txt"]);
  await second.release("attempt-1");
  await second.close();
  expect(fs.existsSync(second.dir)).toBe(false);
});

test("a failed setup is named with its output", async () => {
  const { user, reopen } = await open({ setup: "echo no network; exit 7" });
  const failure = await (await reopen()).use(user.base, async () => {}).catch((error) => error);
  expect(failure).toBeInstanceOf(SetupError);
  expect(failure.message).toMatch(/exit code 7[\s\S]*no network/);
});

test.each([
  [{ "package.json": "{}" }, undefined],
  [{ "package.json": '{"devDependencies": {"a": "1"}}' }, /^npm install --no-package-lock/],
  [{ "package.json": "{}", "package-lock.json": "" }, /^npm ci/],
  [{ "package.json": "{}", "pnpm-lock.yaml": "", "uv.lock": "" }, /^pnpm install --frozen-lockfile && .* && uv sync/],
  [{ "web/yarn.lock": "", "docs/package-lock.json": "" }, /^\(cd web && yarn install --frozen-lockfile\)$/],
])("detects the setup for %j", async (files, command) => {
  const { setup: detected } = await detectProject(
    { list: Object.keys(files), read: async (file) => files[file] },
    BUILT_IN_TOOLCHAINS,
  );
  expect(detected).toEqual(command && expect.stringMatching(command));
});

test("what setup left stays out of a snapshot after it has been through a stash", async () => {
  const { user, reopen } = await open({ setup: "echo made > gen.lock; ln -s /nowhere linked" });
  const workspace = await reopen();
  const tree = await workspace.use(user.base, async (checkout) => {
    await sh(checkout, "mkdir src; ln -s .. src/root; git stash -u; git stash pop");
    return checkout.snapshot();
  });
  expect(await changed(workspace, user.base, tree)).toEqual(["src/root"]);
});

test("a failed setup keeps the error that its package manager's noise pushed out of the end", async () => {
  const { user, reopen } = await open({ setup: "echo 'TypeError: no such export'; seq 2000; false" });
  const failure = await (await reopen()).use(user.base, async () => {}).catch((error) => error);
  expect(failure.message).toMatch(/TypeError: no such export\n\.\.\.\n[\d\n]*2000$/);
});

test("setup holds when a package manager rewrites its own records, and they are put back", async () => {
  const setup = `${INSTALL}; echo first > node_modules/.modules.yaml; echo newer > pnpm-lock.yaml`;
  const { user, reopen, counted } = await open({ setup }, { "pnpm-lock.yaml": "older\n" });
  const workspace = await reopen();
  await workspace.use(user.base, (checkout) => sh(checkout, "echo second > node_modules/.modules.yaml"));
  const seen = await workspace.use(user.branch("next", { "a.txt": "b\n" }), async (checkout) => [
    await sh(checkout, "cat node_modules/.modules.yaml pnpm-lock.yaml"),
    await checkout.changedTrackedFiles(),
  ]);
  expect([counted(), seen]).toEqual(["x", ["first\nnewer", []]]);
});

test("setup holds when an installed program is given the mode that it has, and not when it is edited", async () => {
  const { user, reopen, counted } = await open({
    setup: `${INSTALL}; echo one > node_modules/tool; chmod 755 node_modules/tool`,
  });
  const workspace = await reopen();
  const run = (command: string) => workspace.use(user.base, (checkout) => sh(checkout, command));
  await run("sleep 0.02; chmod 755 node_modules/tool");
  await run("echo two > node_modules/tool");
  expect(counted()).toBe("x");
  expect([await run("cat node_modules/tool"), counted()]).toEqual(["one", "xx"]);
});

test("an install that builds runs once, and its build for each tree", async () => {
  const scripts = { preinstall: 'printf x >> "$COUNTER"', prepare: "mkdir dist && cp *.txt dist && sh more.sh" };
  const { user, reopen, counted } = await open(
    { setup: "npm install --no-package-lock --no-audit --offline" },
    { "package.json": JSON.stringify({ scripts }), "more.sh": "" },
  );
  const workspace = await reopen();
  const built = (commit: string) => workspace.use(commit, (checkout) => sh(checkout, "cat dist/*"));
  expect(await built(user.base)).toBe("a");
  expect([await built(user.branch("more", { "a.txt": "b\n", "c.txt": "c\n" })), counted()]).toEqual(["b\nc", "x"]);
  // A file that is not made again may have been a dependency's, so the whole install runs.
  expect([await built(user.base), counted()]).toEqual(["a", "xx"]);
  // What one tree's build does to the packages must not reach the next tree.
  await built(user.branch("patching", { "more.sh": "mkdir -p node_modules/extra; touch node_modules/extra/x" }));
  expect(counted()).toBe("xxx");
  expect(await workspace.use(user.base, (checkout) => sh(checkout, "ls node_modules"))).toBe("");
});

test("setup runs again when source that it copied changes, and only then", async () => {
  const { user, reopen, counted } = await open(
    { setup: `${INSTALL}; cp -r r*s node_modules` },
    { "rates/index.js": "2\n" },
  );
  const workspace = await reopen();
  const rateAt = (commit) => workspace.use(commit, (checkout) => sh(checkout, "cat node_modules/rates/index.js"));
  await rateAt(user.base);
  await rateAt(user.branch("other", { "a.txt": "b\n" }));
  expect(counted()).toBe("x");
  expect(await rateAt(user.branch("raised", { "rates/index.js": "3\n" }))).toBe("3");
});
