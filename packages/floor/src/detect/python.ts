import path from "node:path";
import { isProjectFile } from "../config/test-files";
import type { Commands, Ecosystem, Project } from "./project";

const CONFIG_FILES = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];

async function usesPytest(project: Project, config: string, tests: string[]): Promise<boolean> {
  if (config.includes("pytest") || project.files.some((file) => /(^|\/)(pytest\.ini|conftest\.py)$/.test(file)))
    return true;
  const sources = await Promise.all(tests.slice(0, 20).map((file) => project.read(file)));
  return sources.some((source) => /\bpytest\b/.test(source)) || !sources.some((source) => source.includes("TestCase"));
}

async function testCommand(project: Project, config: string): Promise<string | undefined> {
  const tests = project.files.filter((file) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(file) && isProjectFile(file));
  const [first] = tests;
  if (!first) return undefined;
  if (await usesPytest(project, config, tests)) return "-m pytest";
  if (project.files.includes("manage.py")) return "manage.py test --noinput";
  // Discovery enters a folder only if it is a package.
  const [top = ""] = first.split("/");
  const isFound = path.posix.dirname(first) === "." || project.files.includes(`${top}/__init__.py`);
  return isFound || !/^[\w-]+$/.test(top) ? "-m unittest discover" : `-m unittest discover -s ${top}`;
}

async function commands(project: Project): Promise<Commands> {
  const config = (await Promise.all(CONFIG_FILES.map((file) => project.read(file)))).join("\n");
  const manager = project.inherits("uv.lock") ? "uv run " : project.inherits("poetry.lock") ? "poetry run " : "";
  const test = await testCommand(project, config);
  const usesRuff = config.includes("[tool.ruff") || project.files.some((file) => /^\.?ruff\.toml$/.test(file));
  // With no package manager to install it, a package under src/ cannot be imported.
  const hasSrcLayout =
    project.files.some((file) => /^src\/\w+\/__init__\.py$/.test(file)) && !project.files.includes("src/__init__.py");
  const interpreter = manager ? `${manager}python` : `${hasSrcLayout ? "PYTHONPATH=src " : ""}python3`;
  return {
    test: test && `${interpreter} ${test}`,
    lint: usesRuff ? `${manager}ruff check --no-fix .` : undefined,
  };
}

export const python: Ecosystem = {
  name: "python",
  manifest: /^(pyproject\.toml|setup\.py|setup\.cfg|pytest\.ini|tox\.ini|requirements\.txt|manage\.py)$/,
  commands,
};
