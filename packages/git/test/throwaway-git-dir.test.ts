import { execSync } from "node:child_process";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ScratchRepo, scratchDir, writeFiles } from "../../../testing/scratch";
import { lacks } from "../../../testing/tools";
import { checkoutObstacles } from "../src";
import { withoutCredentials } from "../src/read-only-remotes";
import { open } from "./open";

const sh = (cwd, command) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();

test("a worktree knows the remotes' addresses and the tags, and cannot push", async () => {
  const { user, checkOut } = await open();
  const bare = path.join(scratchDir(), "bare.git");
  user.git("init", "-q", "--bare", bare);
  user.git("remote", "add", "origin", bare);
  user.git("remote", "add", "up.stream", "https://me:s3cret@example.invalid/a.git");
  user.git("tag", "-a", "-m", "One", "v1");
  const { dir } = await checkOut(user.base);
  expect(sh(dir, "git remote get-url origin; git config remote.up.stream.url; git describe")).toBe(
    `${bare}\nhttps://example.invalid/a.git\nv1`,
  );
  for (const target of ["origin", bare]) expect(() => sh(dir, `git push ${target} HEAD`)).toThrow(/cannot-push/);
  expect([sh(bare, "git for-each-ref"), sh(dir, "grep -r s3cret .git || true")]).toEqual(["", ""]);
});

test("an address loses its credentials, and keeps the user of an ssh login", () => {
  for (const url of ["git@host:a/b.git", "ssh://git@host:22/a.git", "/srv/a@b?.git", "https://host/a@b.git"])
    expect(withoutCredentials(url)).toBe(url);
  const secret = fc.stringMatching(/^[\w%@:.+=-]{1,20}$/);
  fc.assert(
    fc.property(secret, (text) => {
      expect(withoutCredentials(`https://${text}@host/a.git?token=${text}`)).toBe("https://host/a.git");
      expect(withoutCredentials(`helper::https://me:${text}@host/a`)).toBe("helper::https://host/a");
      expect(withoutCredentials(`ssh://git:${text}@host/a`)).toBe("ssh://git@host/a");
    }),
  );
});

test.skipIf(lacks("git-crypt --version"))("git-crypt works for Pawl and inside a worktree", async () => {
  const user = new ScratchRepo({});
  sh(user.dir, "git-crypt init");
  const base = user.commit({ ".gitattributes": "private/** filter=git-crypt\n", "private/a": "one\n" });
  const { repo, own, checkOut } = await open({}, user);
  expect(await checkoutObstacles(repo, base)).toEqual([]);
  const worktree = await checkOut(base);
  expect(sh(worktree.dir, "rm private/a; git checkout -q .; git status -s; cat private/a")).toBe("one");
  writeFiles(worktree.dir, { "private/a": "two\n" });
  expect(await own.readFile(await worktree.snapshot(), "private/a")).toMatch(/^\0GITCRYPT/);
});

function withFilter(command) {
  const user = new ScratchRepo({});
  writeFiles(user.dir, { ".git/letters": "n-za-m" });
  user.git("config", "cipher.letters", "n-za-m");
  for (const key of ["clean", "smudge"]) user.git("config", `filter.cipher.${key}`, command);
  return { user, base: user.commit({ ".gitattributes": "*.txt filter=cipher\n", "a.txt": "one\n" }) };
}

test("a filter that names a file in .git finds it", async () => {
  const { user, base } = withFilter('tr a-z "$(cat .git/letters)"');
  const { repo, checkOut } = await open({}, user);
  expect(await checkoutObstacles(repo, base)).toEqual([]);
  expect(sh((await checkOut(base)).dir, "touch a.txt; git status -s; cat a.txt")).toBe("one");
});

test("a filter that gives other files away from the user's .git is named", async () => {
  const { user, base } = withFilter('tr a-z "$(git config cipher.letters)"');
  const { repo } = await open({}, user);
  expect(await checkoutObstacles(repo, base)).toEqual([expect.stringMatching(/filter "cipher".*a\.txt/)]);
});

test.each([
  "git checkout -qb a/b; git commit -q --allow-empty -m x; git tag t; touch .git/hooks/pre-commit .git/info/grafts",
  "rm -r .git/refs; ln -s ../../outside .git/refs; rm .git/HEAD; ln -s ../../outside/kept .git/HEAD",
  "rm -r .git; ln -s ../outside .git",
  "rm -r .git/objects; touch .git/objects; chmod 500 .git/hooks",
])("after `%s`, the next checkout has a clean .git, and no link is followed", async (meddle) => {
  const { user, checkOut } = await open();
  const { dir } = await checkOut(user.base);
  writeFiles(path.dirname(dir), { "outside/kept": "kept" });
  const describe = () =>
    sh(dir, "find .git ../outside -exec ls -ld {} + | awk '{ print $1, $NF }'; cat ../outside/kept");
  const clean = describe();
  sh(dir, `git config user.name A; git config user.email a@example.com; ${meddle}`);
  await checkOut(user.base);
  expect(describe()).toBe(clean);
});
