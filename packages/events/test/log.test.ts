import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { scratchDir } from "../../../testing/scratch";
import {
  currentFacts,
  EventLog,
  LogConflictError,
  LogDamagedError,
  type LogRecord,
  LogVersionError,
  readLog,
} from "../src";

const schema = z.object({
  type: z.literal("said"),
  text: z.string(),
  tags: z.record(z.string(), z.number()).optional(),
});
type Said = z.infer<typeof schema>;
const said = (text: string): Said => ({ type: "said", text });
const newFile = () => path.join(scratchDir(), "deep", "events.jsonl");

async function open(file: string, redact?: (event: Said) => Said) {
  const records: LogRecord<Said>[] = [];
  const log = await EventLog.open({ file, schema, redact, onRecord: (record) => records.push(record) });
  return { log, records, texts: () => records.map(({ payload }) => payload.text) };
}

async function written(...texts: string[]) {
  const file = newFile();
  const { log } = await open(file);
  await Promise.all(texts.map((text) => log.append(said(text))));
  return file;
}

async function read(file: string, after?: number) {
  const texts = [];
  for await (const { payload } of readLog({ file, schema, after })) texts.push(payload.text);
  return texts;
}

test("records are chained, private, and on disk as they are delivered", async () => {
  const file = newFile();
  const { log, records } = await open(file);
  expect(fs.existsSync(path.dirname(file))).toBe(false);
  await Promise.all([
    log.append(said("a"), { attemptId: "try-1" }),
    log.transact(() => [said("b\n\u2028é"), said("c")]),
  ]);
  expect(records.map(({ seq, attempt_id }) => [seq, attempt_id])).toEqual([
    [1, "try-1"],
    [2, null],
    [3, null],
  ]);
  expect(records.map((record) => record.previous_hash)).toEqual([null, records[0].hash, records[1].hash]);
  expect(log.lastHash).toBe(records[2].hash);
  expect(fs.readFileSync(file, "utf8")).toBe(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(fs.readdirSync(path.dirname(file))).toEqual(["events.jsonl"]);
  expect((await open(file)).records).toEqual(records);
  expect(await read(file, 2)).toEqual(["c"]);
});

test("a transaction decides on what other writers wrote", async () => {
  const file = newFile();
  const [one, other] = [await open(file), await open(file)];
  await one.log.append(said("a"));
  await other.log.transact(() => [said(`after ${other.texts()}`)]);
  await one.log.refresh();
  await one.log.refresh();
  expect(one.texts()).toEqual(["a", "after a"]);
});

test("a repeated request returns the first receipt, and one with another payload is a conflict", async () => {
  const file = newFile();
  const first = await (await open(file)).log.append({ ...said("a"), tags: { x: 1, y: 2 } }, { requestId: "r" });
  const { log, records } = await open(file);
  expect(await log.append({ tags: { y: 2, x: 1 }, ...said("a") }, { requestId: "r" })).toEqual(first);
  await expect(log.append(said("b"), { requestId: "r" })).rejects.toThrow(LogConflictError);
  expect(records).toHaveLength(1);
});

test("a staged fact counts once adopted, and a correction takes the place of what it names", async () => {
  const { log, records } = await open(newFile());
  const facts = () => currentFacts(records).map(({ payload }) => payload.text);
  const wrong = await log.append(said("wrong"));
  const other = await log.append(said("other"));
  const staged = await log.append(said("right"), { phase: "staged", replaces: wrong.event_id });
  expect(facts()).toEqual(["wrong", "other"]);
  const adopted = await log.adopt(staged.event_id);
  expect(await log.adopt(staged.event_id)).toEqual(adopted);
  expect(facts()).toEqual(["right", "other"]);
  await expect(log.append(said("x"), { replaces: wrong.event_id })).rejects.toThrow(adopted.event_id);
  await expect(log.append(said("x"), { replaces: staged.event_id })).rejects.toThrow(LogConflictError);
  await expect(log.adopt(other.event_id)).rejects.toThrow(LogConflictError);
});

test("an event that does not fit is refused with its whole transaction, and the log goes on", async () => {
  const { log, texts } = await open(newFile(), (event) => ({ ...event, text: event.text?.replace("secret", "*") }));
  await expect(log.transact(() => [said("a"), { type: "said" } as Said])).rejects.toThrow(/text/);
  await log.append(said("a secret"));
  await log.close();
  await expect(log.append(said("late"))).rejects.toThrow(/closed/);
  expect(texts()).toEqual(["a *"]);
});

test("a log cut at any byte keeps its whole transactions, and the rest is set aside", async () => {
  const source = await written("a");
  const firstEnd = fs.statSync(source).size;
  await (await open(source)).log.transact(() => [said("é"), said("c")]);
  const bytes = fs.readFileSync(source);
  const cuts = fc.integer({ min: 1, max: bytes.length - 1 }).filter((cut) => cut !== firstEnd);
  await fc.assert(
    fc.asyncProperty(cuts, async (cut) => {
      const file = path.join(scratchDir(), "log");
      fs.writeFileSync(file, bytes.subarray(0, cut));
      const kept = cut > firstEnd ? ["a"] : [];
      expect(await read(file)).toEqual(kept);
      expect(fs.statSync(file).size).toBe(cut);
      await (await open(file)).log.append(said("next"));
      expect(await read(file)).toEqual([...kept, "next"]);
      const aside = fs.readdirSync(path.dirname(file)).find((name) => name.includes("torn")) ?? "";
      expect(fs.readFileSync(path.join(path.dirname(file), aside))).toEqual(
        bytes.subarray(kept.length * firstEnd, cut),
      );
    }),
    { numRuns: 30, examples: [[bytes.indexOf("\n", firstEnd) + 1], [bytes.length - 1]] },
  );
});

test("a last line of junk is torn even if it ends in a newline", async () => {
  const file = await written("a");
  fs.appendFileSync(file, '\0\0\0{"seq":2\n');
  await (await open(file)).log.append(said("b"));
  expect(await read(file)).toEqual(["a", "b"]);
});

test.each<[string, (lines: string[]) => string[], number]>([
  ["an edit", ([a, b, c]) => [a, b.replace('"b"', '"B"'), c], 2],
  ["an edit of the last line", ([a, b, c]) => [a, b, c.replace('"c"', '"C"')], 3],
  ["a lost line", ([a, , c]) => [a, c], 2],
  ["a doubled line", ([a, b, c]) => [a, b, b, c], 3],
  ["junk", ([a, b, c]) => [a, b.slice(0, 40), c], 2],
])("%s is damage that names its line", async (_, change, line) => {
  const file = await written("a", "b", "c");
  fs.writeFileSync(file, `${change(fs.readFileSync(file, "utf8").trim().split("\n")).join("\n")}\n`);
  await expect(open(file)).rejects.toMatchObject({ name: "LogDamagedError", file, line });
  await expect(read(file)).rejects.toThrow(`${file} is damaged at line ${line}`);
});

test("a record from another log breaks the chain, and a log that shrinks is not written to", async () => {
  const [file, other] = [await written("a"), await written("a", "b")];
  const { log } = await open(other);
  fs.appendFileSync(file, `${fs.readFileSync(other, "utf8").split("\n")[1]}\n`);
  await expect(open(file)).rejects.toThrow(/line 2: the record is not chained/);
  fs.truncateSync(other, 10);
  await expect(log.append(said("c"))).rejects.toThrow(LogDamagedError);
});

test("a newer format or an unknown event asks for an upgrade", async () => {
  const file = await written("a");
  await expect(EventLog.open({ file, schema: z.object({ type: z.literal("other") }) })).rejects.toThrow(
    LogVersionError,
  );
  fs.appendFileSync(file, '{"version":2}\n');
  await expect(open(file)).rejects.toThrow(/Line 2 .* format is 2.*Upgrade/);
});

test("records larger than a read block survive", async () => {
  const large = "é€".repeat(200_000);
  expect(await read(await written("a", large, "b"))).toEqual(["a", large, "b"]);
});

test("a follower sees a log that is made after it started, until it is stopped", async () => {
  const file = newFile();
  const stop = new AbortController();
  const seen = [];
  const writing = open(file).then(({ log }) => log.transact(() => [said("a"), said("b")]));
  for await (const { payload } of readLog({ file, schema, follow: true, signal: stop.signal })) {
    if (seen.push(payload.text) === 2) stop.abort();
  }
  await writing;
  expect(seen).toEqual(["a", "b"]);
});
