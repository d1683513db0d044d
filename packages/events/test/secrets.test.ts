import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../../testing/scratch";
import { BlobStore, createRedactor, redactStrings } from "../src";

const COMMIT = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const body = "aB3".repeat(12);
const redact = createRedactor({
  env: {
    DB_PASSWORD: 'p@ss "w0rd"',
    SERVICE_TOKEN: "t0k3n-value",
    PGPASSWORD: "postgres",
    SSH_KEY: "/home/me/.ssh/id",
    GIT_COMMIT: COMMIT,
    MAX_TOKENS: "10000000",
  },
  secrets: ["hunter2", ""],
});

test.each([
  ...["ghp_", "github_pat_", "sk-ant-api03-", "sk-", "xoxb-", "glpat-", "npm_", "sk_live_"].map(
    (prefix) => prefix + body,
  ),
  `AKIA${"Q7".repeat(8)}`,
  `eyJ${body}.eyJ${body}.${body}`,
  ["-----BEGIN RSA PRIVATE", `KEY-----\n${body}\n-----END RSA PRIVATE`, "KEY-----"].join(" "),
  "hunter2",
  "t0k3n-value",
  'p@ss "w0rd"',
  'p@ss \\"w0rd\\"',
])("secret %# is masked", (secret) => expect(redact(`use (${secret}) now`)).toBe("use ([redacted]) now"));

test("only the secret part of a URL, a header or an assignment is masked", () => {
  expect(redact(`postgres://app:s3@cr3t@db:5432/x Authorization: Bearer ${body} API_KEY=${body} npm test`)).toBe(
    "postgres://app:[redacted]@db:5432/x Authorization: Bearer [redacted] API_KEY=[redacted] npm test",
  );
});

test("a token is masked after an escaped newline or a colour code", () => {
  expect(redact(`a\\nghp_${body} \u001b[31mghp_${body}`)).not.toContain(body);
});

test.each([
  COMMIT,
  "postgres is down",
  "/home/me/.ssh/id",
  "10000000",
  `task-${body}`,
  "http://localhost:3000/@me",
  "git@example.com:a/b",
  "API_KEY=$FROM_THE_ENV",
])("%s is left alone", (text) => expect(redact(text)).toBe(text));

test("redactStrings reaches every depth, but for the kept keys", () => {
  const event = { a: [{ b: "hunter2", commit: "hunter2", n: 1, none: null }] };
  expect(redactStrings(event, redact, { keepKeys: ["commit"] })).toEqual({
    a: [{ b: "[redacted]", commit: "hunter2", n: 1, none: null }],
  });
});

test("blobs are private, verified when read, and mended when put again", async () => {
  const dir = path.join(scratchDir(), "blobs");
  const blobs = new BlobStore(dir);
  const [hash, again] = await Promise.all([blobs.put("\uFEFFcafé"), blobs.put("\uFEFFcafé")]);
  const file = path.join(dir, hash);
  expect([await blobs.get(again), fs.readdirSync(dir)]).toEqual(["\uFEFFcafé", [hash]]);
  expect([dir, file].map((it) => fs.statSync(it).mode & 0o777)).toEqual([0o700, 0o600]);
  fs.writeFileSync(file, "other");
  await expect(blobs.get(hash)).rejects.toThrow(/damaged/);
  await blobs.put("\uFEFFcafé");
  expect(await blobs.get(hash)).toBe("\uFEFFcafé");
  await expect(blobs.get("0".repeat(64))).rejects.toThrow(/missing/);
  await expect(blobs.get("../x")).rejects.toThrow(/not the SHA-256/);
});
