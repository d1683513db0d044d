import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchDir } from "../../../testing/scratch";
import { PrivateRepository, Repository } from "../src";
import { open } from "./open";

test("a folder that is no repository is refused with the next step", async () => {
  await expect(Repository.open(scratchDir())).rejects.toThrow(/git init/);
  await expect(Repository.open(path.join(scratchDir(), "gone"))).rejects.toThrow(/not a folder/);
});

test("a commit needs no signature, has the user's name, and reaches the user only when exported", async () => {
  const { user, repo, own } = await open();
  user.git("config", "commit.gpgsign", "true");
  user.git("config", "gpg.program", "false");
  const commit = await own.commitWithFiles(
    user.base,
    new Map([
      ["b.txt", "b\n"],
      ["a.txt", null],
    ]),
    "Swap",
  );
  expect(await repo.resolve(commit)).toBeUndefined();
  await own.export(commit, [user.base]);
  expect(user.git("show", "--format=%an %s", "--name-status", commit)).toBe("Owner Swap\n\nD\ta.txt\nA\tb.txt");
  expect(await own.commitsBetween(user.base, commit)).toMatchObject([
    { id: commit, parents: [user.base], message: "Swap\n" },
  ]);
  expect([await repo.isAncestor(user.base, commit), await repo.isAncestor(commit, user.base)]).toEqual([true, false]);
});

test("descent is the same for commits just made and for those of the user", async () => {
  const { user, own, child } = await open();
  const later = user.commit({ "b.txt": "b\n" });
  const [one, other] = [await child(later, { "a.txt": "1\n" }), await child(later, { "a.txt": "2\n" })];
  const top = await child(one, { "a.txt": "3\n" });
  const below = (commit) => Promise.all([user.base, later, one, other, top].map((id) => own.isAncestor(id, commit)));
  expect(await below(top)).toEqual([true, true, true, false, true]);
  expect(await below(later)).toEqual([true, true, false, false, false]);
});

test("a merge gives a tree or the conflicting files", async () => {
  const { user, own, child } = await open();
  const [one, other, third] = await Promise.all(
    [{ "a.txt": "1\n" }, { "a.txt": "2\n" }, { "b.txt": "3\n" }].map((edits) => child(user.base, edits)),
  );
  expect(await own.merge(one, other)).toEqual({ clean: false, conflicts: ["a.txt"] });
  const { tree } = await own.merge(one, third);
  expect(
    (await own.readBlobs([`${tree}:a.txt`, `${tree}:no\nsuch`, `${tree}:b.txt`])).map((blob) => blob?.toString()),
  ).toEqual(["1\n", undefined, "3\n"]);
  await expect(own.merge(one, "f".repeat(40))).rejects.toThrow(/merge-tree/);
});

test("a replay takes one change and not its ancestors'", async () => {
  const { user, own, child } = await open();
  const first = await child(user.base, { "first.txt": "1\n" });
  const { tree } = await own.replay({ base: first, head: await child(first, { "second.txt": "2\n" }) }, user.base);
  expect((await own.listFiles(tree)).map((file) => file.path)).toEqual([".gitignore", "a.txt", "second.txt"]);
});

test("a snapshot of the working tree leaves the user's index and objects alone", async () => {
  const { user, own } = await open();
  user.write({ "a.txt": "draft\n", "new.txt": "n\n", ignored: "i" });
  const state = () => [fs.readFileSync(path.join(user.dir, ".git/index")), user.git("count-objects")];
  const before = state();
  expect((await own.changes(user.base, await own.snapshotWorkingTree())).map((change) => change.path)).toEqual([
    "a.txt",
    "new.txt",
  ]);
  expect(state()).toEqual(before);
});

test("a merge follows the repository's own merge attributes", async () => {
  const { user, own, child } = await open({ ".gitattributes": "a.txt merge=union\n" });
  const [one, other] = await Promise.all(["a\n1\n", "a\n2\n"].map((text) => child(user.base, { "a.txt": text })));
  expect(await own.readFile((await own.merge(one, other)).tree, "a.txt")).toBe("a\n1\n2\n");
});

test("the commits between two that were just made are those that git lists", async () => {
  const { user, repo, own } = await open();
  const tree = await own.treeOf(user.base);
  const graphs = fc.array(fc.uniqueArray(fc.nat(), { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(graphs, fc.nat(), async (graph, pick) => {
      const ids = [user.base];
      for (const choices of graph) {
        const parents = [...new Set(choices.map((choice) => ids[choice % ids.length]))];
        ids.push(await own.commit({ tree, parents, message: `Step ${ids.length}` }));
      }
      const [base, head] = [ids[pick % ids.length], ids.at(-1)];
      const listed = await own.commitsBetween(base, head);
      const unprimed = await PrivateRepository.open(repo, own.dir);
      const byId = (commits) => commits.toSorted((one, other) => one.id.localeCompare(other.id));
      expect(byId(listed)).toEqual(byId(await unprimed.commitsBetween(base, head)));
      for (const [index, { parents }] of listed.entries())
        expect(listed.slice(index).filter(({ id }) => parents.includes(id))).toEqual([]);
    }),
    { numRuns: 25 },
  );
});

test("many diffs in one call are those of one call each", async () => {
  const { user, repo } = await open();
  const edits = [{ ":odd\nname": "1" }, {}, { "a.txt": null, [user.base]: "a\n" }, { ":odd\nname": "2" }];
  const commits = [user.base, ...edits.map((files) => user.commit(files))];
  const ranges = commits.flatMap((base) => commits.map((head) => ({ base, head })));
  const sorted = (changes) => changes.toSorted((one, other) => one.path.localeCompare(other.path));
  const apart = [];
  for (const { base, head } of ranges) apart.push(await repo.changes(base, head, { renames: false }));
  expect((await repo.changesOfEach(ranges)).map(sorted)).toEqual(apart.map(sorted));
  await expect(repo.changesOfEach([{ base: user.base, head: "f".repeat(40) }])).rejects.toThrow(/diff-tree/);
});

test("a file reads the same whether or not its commit was listed, and is then read once for all commits", async () => {
  const { user, own, child } = await open({ "dir/a:b": "colon\n" });
  const next = await child(user.base, { "a.txt": "b\n" });
  const read = () =>
    Promise.all(
      [user.base, next].flatMap((id) => ["a.txt", "dir/a:b", "dir", "gone"].map((file) => own.readFile(id, file))),
    );
  const expected = ["a\n", "colon\n", undefined, undefined, "b\n", "colon\n", undefined, undefined];
  expect(await read()).toEqual(expected);
  await Promise.all([own.listFiles(user.base), own.listFiles(next)]);
  expect(await read()).toEqual(expected);
  const last = await child(next, { "a.txt": "c\n" });
  await own.listFiles(last);
  fs.rmSync(own.dir, { recursive: true });
  expect(await own.readFile(last, "dir/a:b")).toBe("colon\n");
});

test("of commits that were just made, the later is no ancestor of the earlier", async () => {
  const { user, own } = await open();
  const first = await own.commitWithFiles(user.base, new Map([["b.txt", "b\n"]]), "First");
  const second = await own.commitWithFiles(first, new Map([["c.txt", "c\n"]]), "Second");
  expect([await own.isAncestor(user.base, second), await own.isAncestor(second, second)]).toEqual([true, true]);
  expect([await own.isAncestor(second, first), await own.isAncestor(second, user.base)]).toEqual([false, false]);
});
