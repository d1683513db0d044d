// This module runs at build time and in tests. In a build, tsup.plugin.ts replaces it with its result.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** The content of each of the UI's files, by name. */
export async function uiFiles(): Promise<Record<string, string>> {
  const { build } = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("../../ui", import.meta.url)),
    entryPoints: ["index.html", "icon.svg", "main.tsx"],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist",
    format: "esm",
    target: ["chrome123", "firefox121", "safari17.5"],
    bundle: true,
    minify: true,
    write: false,
  });
  return Object.fromEntries(outputFiles.map((file) => [path.basename(file.path), file.text]));
}
