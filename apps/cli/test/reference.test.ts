// docs/reference.md is this test's snapshot: `pnpm test reference -u` writes it again.
import fs from "node:fs";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../../packages/fix-loop/src";
import { buildProgram } from "../src/program";

const cell = (text: string): string =>
  text.replaceAll("|", "\\|").replace(/(`[^`]*`)|</g, (match, span) => span ?? `\\${match}`);

function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

const code = (text: string): string => `\`${text}\``;
const anchorOf = (heading: string): string => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-");

/** A command's flags. `described` holds a link for each flag that an earlier command has with the same meaning. */
function flagsOf(command: Command, link: string, described: Map<string, string>): string[] {
  const rows: string[][] = [];
  const repeated = new Map<string, string[]>();
  for (const flag of command.options.filter((option) => !option.hidden && option.helpGroupHeading !== "Limits:")) {
    const row = [code(flag.flags), `${flag.description}${flag.argChoices ? ` (${flag.argChoices.join(", ")})` : ""}`];
    const earlier = described.get(row.join());
    if (earlier) repeated.set(earlier, [...(repeated.get(earlier) ?? []), code(flag.long)]);
    else rows.push(row);
    described.set(row.join(), earlier ?? link);
  }
  const limits = command.options
    .filter((option) => option.helpGroupHeading === "Limits:")
    .map((option) => code(option.long));
  const others = [...repeated].map(([earlier, flags]) => `${flags.join(", ")} (see ${earlier})`);
  if (limits.length === Object.keys(DEFAULT_LIMITS).length) others.push("all [limits](#limits)");
  else if (limits.length > 0) others.push(`the [limits](#limits) ${limits.join(", ")}`);
  return [
    ...(rows.length > 0 ? [table(["Flag", "Meaning"], rows)] : []),
    ...(others.length > 0 ? [`${rows.length > 0 ? "Also takes" : "Takes"} ${others.join("; ")}.`] : []),
  ];
}

function sections(command: Command, path: string, described: Map<string, string>): string[] {
  return command.commands.flatMap((child) => {
    const name = `${path} ${child.name()}`;
    const usage = child
      .usage()
      .replace(/\[options\]|\[command\]/g, "")
      .replace(/\s+/g, " ");
    const heading = `${name} ${usage.trim()}`.trim();
    const description = child.description().replace(/^./, (first) => first.toUpperCase());
    const positional = child.registeredArguments
      .filter((argument) => argument.description)
      .map((argument) => `- ${code(argument.name())}: ${cell(argument.description)}`);
    return [
      `### ${code(heading)}`,
      `${cell(description)}.`,
      ...(positional.length > 0 ? [positional.join("\n")] : []),
      ...flagsOf(child, `[${name.replace("pawl ", "")}](#${anchorOf(heading)})`, described),
      ...sections(child, name, described),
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
    const unnamed = inner.enum?.some((value) => !inner.description?.includes(code(value)));
    const meaning = [inner.description, unnamed && `One of: ${inner.enum.join(", ")}.`].filter(Boolean).join(" ");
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
    ...flagsOf(program, "", new Map()),
    ...sections(program, "pawl", new Map()),
    "## pawl.yaml",
    "[Agents](agents.md) has the keys of an agent. Editors can complete the file from `schemas/pawl.schema.json`.",
    keyRows(schema)
      .map(([key, meaning]) => `- ${key}: ${cell(meaning)}`)
      .join("\n"),
    "## Limits",
    "Each is a key under `limits`, and a flag with dashes: `--max-cost-usd`.",
    table(["Limit", "Default", "Bounds"], limits),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../../docs/reference.md");
});
