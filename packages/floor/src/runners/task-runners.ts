import type { Tool } from "../hooks/tool";

const HOOK = `
const isLerna = script.includes("/lerna/");
const given = process.argv.slice(2);
const OTHER_COMMANDS = ["bin", "boundaries", "daemon", "gen", "generate", "info", "link", "login", "ls", "prune", "query", "telemetry", "watch"];
if (isLerna && ["run", "exec"].includes(given[0])) pawl.editArguments({ drop: /^--(no-)?bail$/, add: ["--no-bail"] });
else if (!isLerna && given.some((word) => !word.startsWith("-")) && !OTHER_COMMANDS.includes(given[0]))
  pawl.editArguments({ drop: /^--continue$/, add: ["--continue"] });
`;

/** Keeps a monorepo's task runner from replaying a cached result, and from stopping at the first package that fails. */
export const taskRunners: Tool = {
  name: "task-runners",
  node: { script: /\/(turbo\/bin\/turbo|lerna\/(dist\/)?cli\.js)$/, hook: HOOK },
  shims: { pnpm: "export npm_config_bail=false pnpm_config_bail=false" },
  prelude: [
    // Turbo refuses a forced run beside a cache setting.
    'if [ -z "$TURBO_CACHE" ]; then export TURBO_FORCE=true; fi',
    "export NX_SKIP_NX_CACHE=true NX_DAEMON=false WIREIT_CACHE=none WIREIT_FAILURES=continue MOON_CACHE=off",
  ].join("\n"),
};
