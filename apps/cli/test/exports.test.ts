import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const root = path.resolve(import.meta.dirname, "../../..");
const read = (file) => fs.readFileSync(path.join(root, file), "utf8");

// An export is a promise for good, so none may slip in unannounced.
test.each(fs.readdirSync(path.join(root, "packages")))("the manual names all that @pawl/%s exports", async (name) => {
  const manual = read(`packages/${name}/README.md`) + (name === "runtime" ? read("docs/libraries.md") : "");
  const exported = Object.keys(await import(path.join(root, "packages", name, "src/index.ts")));
  expect(exported).not.toEqual([]);
  expect(exported.filter((word) => !new RegExp(`\\b${word}\\b`).test(manual))).toEqual([]);
});
