// docs/reference.md is this test's snapshot: `pnpm test reference -u` writes it again.
import fs from "node:fs";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../../packages/fix-loop/src";
import { buildProgram } from "../src/program";

const cell = (text: string): string =>
  text.replaceAll("|", "\\|").replace(/(`[^`]*`)|</g, (match, code) => code ?? `\\${match}`);

function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

function flagTable(command: Command): string[] {
  const flags = command.options.filter((option) => !option.hidden && option.helpGroupHeading !== "Limits:");
  const rows = [
    ...command.registeredArguments
      .filter((argument) => argument.description)
      .map((argument) => [`\`${argument.name()}\``, argument.description]),
    ...flags.map((flag) => [
      `\`${flag.flags}\``,
      `${flag.description}${flag.argChoices ? ` (${flag.argChoices.join(", ")})` : ""}`,
    ]),
  ];
  const limits = command.options
    .filter((option) => option.helpGroupHeading === "Limits:")
    .map((option) => `\`${option.long}\``);
  const taken = limits.length === Object.keys(DEFAULT_LIMITS).length ? "all of them" : limits.join(", ");
  return [
    ...(rows.length > 0 ? [table(["", "Meaning"], rows)] : []),
    ...(limits.length > 0 ? [`Takes [limits](#limits): ${taken}.`] : []),
  ];
}

function sections(command: Command, path: string): string[] {
  return command.commands.flatMap((child) => {
    const name = `${path} ${child.name()}`;
    const usage = child
      .usage()
      .replace(/\[options\]|\[command\]/g, "")
      .replace(/\s+/g, " ")
      .trim();
    const description = child.description().replace(/^./, (first) => first.toUpperCase());
    return [
      `### \`${`${name} ${usage}`.trim()}\``,
      `${cell(description)}.`,
      ...flagTable(child),
      ...sections(child, name),
    ];
  });
}

function keyRows(schema, prefix = ""): string[][] {
  const variants = [schema, ...(schema.anyOf ?? [])];
  const named = variants.flatMap((variant) => Object.entries(variant.properties ?? {}));
  const any = variants.flatMap(({ additionalProperties }) =>
    additionalProperties?.anyOf || additionalProperties?.properties ? [["NAME", additionalProperties]] : [],
  );
  return [...named, ...any].flatMap(([key, inner]) => {
    if (key === "limits") return [];
    const meaning = [inner.description, inner.enum && `One of: ${inner.enum.join(", ")}.`].filter(Boolean).join(" ");
    const children = inner.items ? keyRows(inner.items, `${prefix}${key}[].`) : keyRows(inner, `${prefix}${key}.`);
    return [...(meaning ? [[`\`${prefix}${key}\``, meaning]] : []), ...children];
  });
}

test("docs/reference.md says what the flags and the config's schema do", async () => {
  const program = buildProgram();
  const schema = JSON.parse(fs.readFileSync(new URL("../../../schemas/pawl.schema.json", import.meta.url), "utf8"));
  const limits = Object.entries(schema.properties.limits.properties).map(([key, { description }]) => [
    `\`${key}\``,
    DEFAULT_LIMITS[key].toLocaleString("en-US"),
    description,
  ]);
  const page = [
    "# Reference",
    "This page is made from the flags and schemas by `apps/cli/test/reference.test.ts`.",
    "## Exit codes",
    table(
      ["Code", "Meaning"],
      [
        ["0", "Landed, ready to land, the floor passed, or the command did its job."],
        ["1", "The work was refused or failed."],
        ["2", "Bad input. Nothing was changed."],
        ["3", "Waiting for you. `pawl resume` goes on."],
        ["130", "Cancelled. `pawl resume` goes on."],
      ],
    ),
    "## Commands",
    "Every command takes:",
    ...flagTable(program),
    ...sections(program, "pawl"),
    "## pawl.yaml",
    "[Agents](agents.md) has the keys of an agent. Editors can complete the file from `schemas/pawl.schema.json`.",
    table(["Key", "Meaning"], keyRows(schema)),
    "## Limits",
    "Each is a key under `limits`, and a flag with dashes: `--max-cost-usd`.",
    table(["Limit", "Default", "Bounds"], limits),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../../docs/reference.md");
});
