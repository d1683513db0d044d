// What a file is for, judged by its path.

/** `support` is what tests use: helpers, fixtures and snapshots. `config` is read by a test runner and by nothing else. */
export type Role = "test" | "support" | "config" | "source";

const DATA_FOLDER =
  /(^|\/)(__(snapshots|fixtures|mocks|file_snapshots|image_snapshots)__|snapshots|tap-snapshots|test[-_]?(data|fixtures|cases)|goldens?|cassettes)\//i;
const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|specs?|e2e|test-d|(unit|integration|acceptance)[-_]?tests?|testFixtures|[\w.]+\.Tests?)\//;
const HELPER_FOLDER = /(^|\/)(test[-_]?(utils?|helpers?|support)|fixtures?|mocks)\//i;
const TEST_NAME =
  /[._-](test|spec|test-d)\.[cm]?[jt]sx?$|^test(-.+)?\.[cm]?[jt]sx?$|^test_.*\.py$|^tests?\.(py|rs)$|_(test|spec)\.\w+$|_tests\.(rs|py)$|\.bats$/;
const CLASS_TEST_NAME = /^Test[A-Z]\w*\.\w+$|(Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|php|swift)$/;
const HELPER_NAME =
  /^(test[-_.]?(utils?|helpers?|setup|support)|setup[-_.]?tests?|(jest|vitest|mocha)[-_.]setup|spec_helper)\.\w+$|\.(snap|snap\.new|ambr|golden)$|\.(fixtures?|expected|approved)\.\w+$/i;
const CONFIG_NAME =
  /^(conftest\.py|\.?pytest\.(ini|toml)|(jest|vitest|ava|playwright|karma)\.(.+\.)?(config|conf|workspace)\.(.+\.)?\w+|\.mocharc\.\w+|mocha\.opts|\.taprc|\.rspec|phpunit\.xml(\.dist)?|junit-platform\.properties|testng\.xml|nextest\.toml|node\.config\.json)$/;
const MANIFEST_NAME =
  /^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|tsconfig.*\.json|.*requirements.*\.(txt|in)|pyproject\.toml|go\.(mod|sum)|Cargo\.(toml|lock)|pom\.xml|README.*|\.eslintrc.*|\.gitignore)$/;
const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|groovy|rb|php|cs|swift|exs?|c|cc|cpp|h|hpp|dart|lua|sh|bats|vue|svelte|zig|hs|ml|clj|pl|r|jl)$/i;

export const isCode = (path: string): boolean => CODE.test(path);

export function roleOf(path: string): Role {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const inTests = TEST_FOLDER.test(path) && !/(^|\/)src\/main\//.test(path);
  if (DATA_FOLDER.test(path) || (inTests && /(^|\/)fixtures?\//.test(path))) return "support";
  if (CONFIG_NAME.test(name)) return "config";
  if (MANIFEST_NAME.test(name) || path.startsWith(".github/")) return "source";
  if (HELPER_NAME.test(name)) return "support";
  if (isCode(name) && (TEST_NAME.test(name) || (inTests && CLASS_TEST_NAME.test(name)))) return "test";
  // A folder named `spec` more often holds a specification than tests.
  if (inTests && (isCode(name) || !/(^|\/)specs?\//.test(path))) return "support";
  return HELPER_FOLDER.test(path) && !/(^|\/)src\/main\//.test(path) ? "support" : "source";
}

export const isTestSide = (path: string): boolean => roleOf(path) !== "source";

/** Inputs for tests, which may look like tests or source but are run as neither. */
export const isFixture = (path: string): boolean => DATA_FOLDER.test(path) || /(^|\/)fixtures?\//.test(path);
