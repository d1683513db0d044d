import path from "node:path";
import type { CheckConfig, FloorConfig } from "../config/config";
import { filesUnder, isProjectFile, mayHoldTests } from "../config/test-files";
import { go, jvm, rust } from "./compiled";
import { node } from "./node";
import type { Commands, Ecosystem, Project } from "./project";
import { python } from "./python";

export interface ProjectFiles {
  list: readonly string[];
  read(path: string): Promise<string | undefined>;
}

interface Found {
  ecosystem: Ecosystem;
  dir: string;
  role: keyof Commands;
  run: string;
}

const ECOSYSTEMS = [node, python, go, rust, jvm];
const DEEPEST = 3;

function projectAt(dir: string, { list, read }: ProjectFiles): Project {
  const files = filesUnder(dir, list);
  const parts = dir === "." ? [] : dir.split("/");
  return {
    files,
    read: async (file) => (files.includes(file) && (await read(path.posix.join(dir, file)))) || "",
    inherits: (file) =>
      list.includes(file) || parts.some((_, at) => list.includes([...parts.slice(0, at + 1), file].join("/"))),
  };
}

/** The folders with a manifest, outermost first. */
function foldersOf(ecosystem: Ecosystem, list: readonly string[]): string[] {
  const manifests = list.filter((file) => ecosystem.manifest.test(path.posix.basename(file)) && isProjectFile(file));
  const dirs = [...new Set(manifests.map((file) => path.posix.dirname(file)))];
  const near = dirs.filter(
    (dir) => dir.split("/").length <= DEEPEST && !/(^|\/)(tests?|docs?|bench\w*|fuzz)(\/|$)/.test(dir),
  );
  return near.sort((a, b) => Number(b === ".") - Number(a === ".") || a.localeCompare(b, "en"));
}

async function findIn(ecosystem: Ecosystem, dirs: string[], files: ProjectFiles): Promise<Found[]> {
  const found: Found[] = [];
  for (const dir of dirs) {
    const project = projectAt(dir, files);
    if (dir !== "." && ecosystem !== rust && !project.files.some(mayHoldTests)) continue;
    for (const [role, run] of Object.entries(await ecosystem.commands(project)) as [keyof Commands, string?][]) {
      const isCovered = found.some(
        (outer) => outer.role === role && (outer.dir === "." || dir.startsWith(`${outer.dir}/`)),
      );
      if (run && (!isCovered || ecosystem.skipsNested)) found.push({ ecosystem, dir, role, run });
    }
  }
  return found;
}

/** The test and lint commands that a repository shows. None of them rewrites files or watches. */
export async function detectChecks(files: ProjectFiles): Promise<NonNullable<FloorConfig["checks"]>> {
  const found: Found[] = [];
  for (const ecosystem of ECOSYSTEMS) found.push(...(await findIn(ecosystem, foldersOf(ecosystem, files.list), files)));
  // Scripts can have tests and no manifest.
  for (const ecosystem of [node, python]) {
    if (!found.some(({ role }) => role === "test"))
      found.push(...(await findIn(ecosystem, ["."], files)).filter(({ role }) => role === "test"));
  }
  const checks: Record<string, string | CheckConfig> = {};
  for (const { ecosystem, dir, role, run } of found) {
    const plain = dir === "." ? role : `${role}-${dir.replaceAll("/", "-")}`;
    const name = plain in checks ? `${plain}-${ecosystem.name}` : plain;
    const kind = role === "test" ? "test" : "lint";
    checks[name] = name === kind ? run : { run, kind, ...(dir !== "." && { cwd: dir }) };
  }
  return checks;
}
