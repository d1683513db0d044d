import path from "node:path";
import type { Tool } from "../hooks/tool";
import type { TestResult } from "../observe/observation";

/** Maven and Gradle write JUnit reports by themselves. These keep them going after a failure, and off their caches. */
export const jvm: Tool = {
  name: "jvm",
  extensions: ["java", "kt", "scala", "groovy"],
  prelude: [
    // Without this, a module whose tests already fail would keep the modules that depend on it from being tested.
    'export MAVEN_OPTS="$MAVEN_OPTS -Dmaven.test.failure.ignore=true"',
    'export GRADLE_OPTS="$GRADLE_OPTS -Dorg.gradle.caching=false -Dorg.gradle.continue=true -Dorg.gradle.daemon=false"',
  ].join("\n"),
};

const BUILD_FILE = /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;

/** The globs of the reports that a Maven or Gradle build among `files` would write. */
export function jvmReports(files: readonly string[]): string[] {
  if (!files.some((file) => BUILD_FILE.test(file))) return [];
  return ["**/target/{surefire,failsafe}-reports/TEST-*.xml", "**/build/test-results/**/TEST-*.xml"];
}

/** Gives a file to each test of a JUnit report that names only its class or module, such as `com.shop.CartTest`. */
export function placeByClassName(tests: readonly TestResult[], files: readonly string[], reportFile: string): void {
  const sources = new Map<string, string[]>();
  for (const file of files) {
    const { name, ext } = path.posix.parse(file);
    if (/^\.(java|kt|scala|groovy|py|cs|php|rb|swift)$/.test(ext))
      sources.set(name, [...(sources.get(name) ?? []), file]);
  }
  const module = reportFile.replace(/(^|\/)(target|build)\/.*/, "$1");
  const find = (className: string): string | undefined => {
    const parts = className.replace(/\$.*/, "").split(".");
    for (let length = parts.length; length > 0; length--) {
      const ending = `/${parts.slice(0, length).join("/")}.`;
      const found = sources.get(parts[length - 1] ?? "")?.filter((file) => `/${file}`.includes(ending)) ?? [];
      if (found.length > 0) return found.find((file) => file.startsWith(module)) ?? found[0];
    }
    return undefined;
  };
  let last: { suite?: string[]; file?: string } = {};
  for (const test of tests.filter(({ file }) => !file)) {
    const { suite } = test;
    if (suite !== last.suite) last = { suite, file: find(suite.at(-1) ?? "") ?? find(suite.at(-2) ?? "") };
    if (last.file) test.file = last.file;
  }
}
