import { z } from "zod";
import { mayHoldTests } from "../config/test-files";
import { parseJson } from "../reports/text";
import type { Commands, Ecosystem, Project } from "./project";

const names = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  packageManager: z.string().catch(""),
  workspaces: z.unknown().optional(),
});

type Manifest = z.infer<typeof manifestSchema>;

const REWRITES =
  /(^|\s)(--(fix|fix-type|write|apply|apply-unsafe|update|updateSnapshot|update-snapshots|test-update-snapshots)|-u)(=|\s|$)|\bprettier\b.*\s-w\b/;
const WATCHES =
  /(^|\s)(--watch(All)?(=true)?|--ui)(\s|$)|\b(tsc|mocha|ava|vitest)\b[^&|;]*\s(-w|watch|dev)(\s|$)|\bnodemon\b/;
const KNOWN_LINTER = /\b(eslint|biome|tsc)\b/;
const RUNNERS = { vitest: "vitest run", jest: "jest", mocha: "mocha", ava: "ava" };

/** The text of a script, of its `pre` and `post` scripts, and of every script that those name. */
function expand(scripts: Manifest["scripts"], name: string, seen: Set<string> = new Set()): string {
  if (seen.has(name) || !Object.hasOwn(scripts, name)) return "";
  seen.add(name);
  const own = scripts[name] ?? "";
  const calls = own.match(/\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently)\b[^&|;]*/g) ?? [];
  const words = calls.flatMap((call) => call.split(/[\s"']+/)).map((word) => word.replace(/^(npm|pnpm|yarn):/, ""));
  const isCalled = (other: string): boolean =>
    words.some((word) => word === other || (word.endsWith("*") && other.startsWith(word.replace(/\*+$/, ""))));
  const others = [`pre${name}`, `post${name}`, ...Object.keys(scripts).filter(isCalled)];
  return [own, ...others.map((other) => expand(scripts, other, seen))].join(" ; ");
}

function isSafe(script: string): boolean {
  return (
    script.trim() !== "" && !REWRITES.test(script) && !WATCHES.test(script) && !script.includes("no test specified")
  );
}

function packageManager(project: Project, manifest: Manifest): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager)?.[1];
  if (declared) return declared;
  if (project.inherits("pnpm-lock.yaml") || project.inherits("pnpm-workspace.yaml")) return "pnpm";
  if (project.inherits("yarn.lock")) return "yarn";
  return project.inherits("bun.lock") || project.inherits("bun.lockb") ? "bun" : "npm";
}

/** For a project whose own test script is missing or unsafe. */
async function bareRunner(project: Project, manifest: Manifest, manager: string): Promise<string | undefined> {
  // Each member of a workspace is detected by itself.
  if (!manifest.scripts.test && (manifest.workspaces || project.files.includes("pnpm-workspace.yaml")))
    return undefined;
  const installed = { ...manifest.dependencies, ...manifest.devDependencies };
  const runner = Object.entries(RUNNERS).find(([name]) => name in installed)?.[1];
  if (runner) return `${{ pnpm: "pnpm exec", yarn: "yarn" }[manager] ?? "npx --no-install"} ${runner}`;
  for (const file of project.files.filter((name) => mayHoldTests(name) && /\.[cm]?js$/.test(name)).slice(0, 10)) {
    if ((await project.read(file)).includes("node:test")) return "node --test";
  }
  return undefined;
}

async function commands(project: Project): Promise<Commands> {
  const text = (await project.read("package.json")).replace(/^\uFEFF/, "");
  const manifest = manifestSchema.safeParse(parseJson(text)).data ?? manifestSchema.parse({});
  const manager = packageManager(project, manifest);
  const script = (candidates: string[], needed: RegExp): string | undefined => {
    const name = candidates.find((candidate) => {
      const whole = expand(manifest.scripts, candidate);
      return isSafe(whole) && needed.test(whole);
    });
    return name && (name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`);
  };
  return {
    test: script(["test", "test:ci", "test:run", "test:unit"], /./) ?? (await bareRunner(project, manifest, manager)),
    lint: script(["lint", "lint:check", "lint:ci"], KNOWN_LINTER),
    types: script(["typecheck", "type-check", "check-types", "check:types"], KNOWN_LINTER),
  };
}

export const node: Ecosystem = { name: "js", manifest: /^package\.json$/, commands };
