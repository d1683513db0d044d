import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const PACKAGE = "@vscode/tree-sitter-wasm";
const NEEDED = /^tree-sitter(-(go|java|python|rust|tsx|typescript))?\.(js|wasm)$/;

/**
 * Puts the floor's parsers where the bundle finds them. The installed command then has no dependency, which matters:
 * `npm install --global git+URL` loses those.
 */
export function copyGrammars(): void {
  const wasm = path.dirname(createRequire(path.resolve("../../packages/floor/package.json")).resolve(PACKAGE));
  const files = [
    "LICENSE",
    "package.json",
    ...fs.readdirSync(wasm).flatMap((name) => (NEEDED.test(name) ? `wasm/${name}` : [])),
  ];
  for (const file of files) fs.cpSync(path.join(wasm, "..", file), path.join("dist/node_modules", PACKAGE, file));
}
