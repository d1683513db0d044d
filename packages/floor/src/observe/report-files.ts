import fs from "node:fs/promises";
import path from "node:path";
import picomatch from "picomatch";
import { tamed } from "../config/globs";

async function walk(dir: string, depth: number, onFile: (file: string) => void): Promise<void> {
  for (const entry of await fs.readdir(dir, { withFileTypes: true }).catch(() => [])) {
    const file = path.join(dir, entry.name);
    if (!entry.isDirectory()) onFile(file);
    else if (depth > 1 && entry.name !== "node_modules" && entry.name !== ".git") await walk(file, depth - 1, onFile);
  }
}

/** The files that match `globs` from `dir`, each with the time of its last change. */
export async function stampFiles(dir: string, globs: readonly string[]): Promise<Map<string, bigint>> {
  const files = new Set<string>();
  for (const pattern of globs) {
    const { base, glob } = picomatch.scan(pattern);
    const start = path.resolve(dir, base);
    const matches = picomatch(tamed(glob || "*"), { dot: true });
    if (!glob) files.add(start);
    else
      await walk(start, glob.includes("**") ? 64 : glob.split("/").length, (file) => {
        if (matches(path.relative(start, file))) files.add(file);
      });
  }
  const stamps = new Map<string, bigint>();
  for (const file of [...files].sort()) {
    const stat = await fs.stat(file, { bigint: true }).catch(() => undefined);
    if (stat) stamps.set(file, stat.ctimeNs);
  }
  return stamps;
}

/** The matching files that were written since `before`. A report that was committed, or left by another check, is not one. */
export async function freshFiles(
  dir: string,
  globs: readonly string[],
  before: Map<string, bigint>,
): Promise<string[]> {
  return [...(await stampFiles(dir, globs))]
    .filter(([file, stamp]) => before.get(file) !== stamp)
    .map(([file]) => file);
}
