import path from "node:path";

interface TreeFiles {
  list: readonly string[];
  read(file: string): Promise<string | undefined>;
}

/** For each ecosystem, the first lockfile that is present decides. */
const ECOSYSTEMS: [lockfile: string, command: string][][] = [
  [
    ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
    [".yarnrc.yml", "yarn install --immutable"],
    ["yarn.lock", "yarn install --frozen-lockfile"],
    ["bun.lock", "bun install --frozen-lockfile"],
    ["bun.lockb", "bun install --frozen-lockfile"],
    ["package-lock.json", "npm ci --no-audit --no-fund"],
    ["npm-shrinkwrap.json", "npm ci --no-audit --no-fund"],
    ["package.json", "npm install --no-package-lock --no-audit --no-fund"],
  ],
  [
    ["uv.lock", "uv sync --frozen"],
    ["poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction"],
    ["Pipfile.lock", "PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev"],
  ],
  [["Gemfile.lock", "bundle install"]],
  [["composer.lock", "composer install --no-interaction"]],
];

// Folders whose lockfiles belong to something other than the project itself.
const NOT_THE_PROJECT =
  /^(docs?|website|examples?|samples?|demos?|bench(marks?)?|tests?|fixtures?|vendor|third_party)$/;
const PLAIN_TOP_FOLDER = /^\w[\w.-]*$/;

async function hasDependencies(files: TreeFiles, manifest: string): Promise<boolean> {
  return /"((dev|optional)D|d)ependencies"\s*:\s*\{\s*"|"workspaces"\s*:/.test((await files.read(manifest)) ?? "");
}

/** The install command that the lockfiles call for: at the root, else in the folders just below it. */
export async function detectSetup(files: TreeFiles): Promise<string | undefined> {
  const present = new Set(files.list);
  const folders = [...new Set(files.list.map((file) => path.posix.dirname(file)))].filter(
    (dir) => PLAIN_TOP_FOLDER.test(dir) && !NOT_THE_PROJECT.test(dir),
  );
  const commandFor = async (folder: string, ecosystem: (typeof ECOSYSTEMS)[number]): Promise<string | undefined> => {
    const [name, command] = ecosystem.find(([lockfile]) => present.has(path.posix.join(folder, lockfile))) ?? [];
    return name === "package.json" && !(await hasDependencies(files, path.posix.join(folder, name)))
      ? undefined
      : command;
  };
  const commands: string[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const atRoot = await commandFor(".", ecosystem);
    if (atRoot) commands.push(atRoot);
    for (const folder of atRoot ? [] : folders) {
      const below = await commandFor(folder, ecosystem);
      if (below) commands.push(`(cd ${folder} && ${below})`);
    }
  }
  return commands.join(" && ") || undefined;
}
