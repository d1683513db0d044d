// Reads config and fixture files as plain values.
import { parseSource } from "./source-file";
import { findAll, type Node } from "./tree";
import { evaluate } from "./values";

function plainValue(node: Node): unknown {
  if (node.kind === "list") return node.kids.map(plainValue);
  if (node.kind !== "record") return evaluate(node)?.value;
  return Object.fromEntries(
    node.kids.flatMap((pair) => (pair.kind === "pair" && pair.kids[0] ? [[pair.text, plainValue(pair.kids[0])]] : [])),
  );
}

/** The outermost object literals of a script, which is as much of a config as can be known without running it. */
async function literalsOf(path: string, code: string): Promise<unknown[]> {
  const records = findAll((await parseSource(path, code))?.root, (node) => node.kind === "record");
  return records
    .filter((node) => !records.some((outer) => outer !== node && outer.start <= node.start && node.end <= outer.end))
    .map(plainValue);
}

function fromIni(text: string): unknown {
  const sections = text.split(/^\[(.+)\]\s*$/m).slice(1);
  const entries = (body = ""): unknown =>
    Object.fromEntries(
      [...body.matchAll(/^([\w-]+)\s*[=:](.*(?:\n[ \t]+.*)*)/gm)].map(([, key, value = ""]) => [
        key,
        value.split(/[\s,]+/).filter(Boolean),
      ]),
    );
  return Object.fromEntries(sections.flatMap((name, at) => (at % 2 === 0 ? [[name, entries(sections[at + 1])]] : [])));
}

async function parserFor(path: string): Promise<(text: string) => unknown> {
  if (/\.[cm]?[jt]s$/.test(path)) return (text) => literalsOf(path, text);
  if (/\.(cfg|ini)$|\.(flake8|pylintrc)$/.test(path)) return fromIni;
  if (path.endsWith(".toml")) return (await import("smol-toml")).parse;
  if (!/\.ya?ml$/.test(path)) return JSON.parse;
  // yaml is CommonJS, so in a bundle it has only a default export.
  const { parse } = (await import("yaml")).default;
  // The round trip refuses an alias that contains itself.
  return (text) => JSON.parse(JSON.stringify(parse(text, { logLevel: "error" })));
}

/** Undefined if the text is not what its name says. */
export async function readData(path: string, raw: string): Promise<unknown> {
  const text = raw.replace(/^\uFEFF/, "");
  // A parser that does not load is a fault, and must not pass for a file that cannot be read.
  const parse = await parserFor(path);
  try {
    return await parse(text);
  } catch {
    // JSON with comments or trailing commas.
    return /json|rc$/.test(path) && text.length < 200_000 ? (await literalsOf("data.js", `(${text}\n)`))[0] : undefined;
  }
}
