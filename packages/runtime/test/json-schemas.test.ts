// The published schemas are these tests' snapshots: `pnpm test json-schemas -u` writes them again.
import { planJsonSchema } from "@pawl/plan";
import { expect, test } from "vitest";
import { z } from "zod";
import { configSchema } from "../src/config/schema";

test.each([
  ["plan", "A Pawl plan", planJsonSchema()],
  ["pawl", "pawl.yaml", z.toJSONSchema(configSchema, { io: "input", target: "draft-7" })],
])("schemas/%s.schema.json says what the code reads", async (name, title, schema) => {
  const text = `${JSON.stringify({ $schema: schema.$schema, title, ...schema }, null, 2)}\n`;
  await expect(text).toMatchFileSnapshot(`../../../schemas/${name}.schema.json`);
});
