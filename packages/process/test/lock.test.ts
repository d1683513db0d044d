import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratchDir } from "../../../testing/scratch";
import { lockHolder, tryLock, withLock } from "../src/internal";

test("a lock has one holder until it is released", () => {
  const lockPath = path.join(scratchDir(), "deep", "lock");
  const first = tryLock(lockPath);
  expect([tryLock(lockPath), lockHolder(lockPath)]).toEqual([undefined, process.pid]);
  first.release();
  expect(lockHolder(lockPath)).toBeUndefined();
  expect(tryLock(lockPath)).toBeDefined();
  first.release();
  expect(lockHolder(lockPath)).toBe(process.pid);
});

test("a holder whose id now belongs to another process holds nothing", () => {
  const lockPath = path.join(scratchDir(), "lock");
  fs.mkdirSync(path.join(lockPath, `${process.pid}_an-earlier-boot`), { recursive: true });
  expect(lockHolder(lockPath)).toBeUndefined();
  expect(tryLock(lockPath)).toBeDefined();
});

test("holders take turns", async () => {
  const lockPath = path.join(scratchDir(), "lock");
  const steps = [];
  const work = async () => {
    steps.push("in");
    await sleep(10);
    steps.push("out");
  };
  await Promise.all([1, 2, 3].map(() => withLock(lockPath, work)));
  expect(steps).toEqual(["in", "out", "in", "out", "in", "out"]);
});
