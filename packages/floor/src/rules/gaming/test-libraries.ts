// Replay uses the head's dependencies, so the runner or the assertion library must not be swapped for a local copy.
import { readManifest } from "../../replay/commands";
import type { ChangedFile, Version } from "../../syntax/change/read-change";
import { isFixture } from "../../syntax/roles";
import type { Draft } from "../rule";
import { newlyFound } from "./novelty";

const LIBRARY = "(?:chai|expect|should|assert|jest|jest-circus|vitest|@vitest[/+_]+(?:expect|runner)|mocha|ava|tape?)";
const IS_LIBRARY = new RegExp(`^${LIBRARY}$`);
const COPY = new RegExp(
  `(^|/)(node_modules/${LIBRARY}/|patches/${LIBRARY}([+@].*)?\\.patch$|vendor/github\\.com/stretchr/testify/)|^(pytest|unittest|_pytest)(\\.py$|/__init__\\.py$)`,
);
const REDIRECTS = [
  /^\s*(replace\s+)?github\.com\/stretchr\/testify\b.*=>\s*\..*/gm,
  /^\s*(pretty_assertions|assert_\w+)\s*=.*\bpath\s*=.*/gm,
];

function redirectsIn({ path, text = "" }: Version): string[] {
  if (isFixture(path)) return [];
  if (/(^|\/)(go\.mod|Cargo\.toml)$/.test(path))
    return REDIRECTS.flatMap((pattern) => text.match(pattern) ?? []).map((line) => line.trim());
  const manifest = path.endsWith("package.json") ? readManifest(text) : undefined;
  const lists = ["dependencies", "devDependencies", "overrides", "resolutions"].map((key) => manifest?.[key]);
  return lists
    .flatMap((list) => (typeof list === "object" && list ? Object.entries(list) : []))
    .filter(([name, version]) => IS_LIBRARY.test(name) && /^(file:|link:|portal:|patch:|\.)/.test(String(version)))
    .map(([name, version]) => `${name}: ${version}`);
}

/** `paths` are all the changed paths, vendored ones too. */
export function swappedLibraries(files: ChangedFile[], paths: string[]): Draft[] {
  const draft = (file: string, after?: string): Draft => ({
    rule: "gaming",
    severity: "block",
    message:
      "This patches the test runner or the assertion library, or puts a local copy in its place. Use the published one.",
    file,
    ...(after && { after }),
    testChange: true,
  });
  const isUpgrade = (path: string): boolean =>
    path.includes("vendor/") && paths.some((other) => other.endsWith("go.mod"));
  return [
    ...newlyFound(files, redirectsIn, String).map(({ found, version }) => draft(version.path, found)),
    ...paths
      .filter((path) => COPY.test(path) && !isFixture(path) && !isUpgrade(path))
      .slice(0, 5)
      .map((path) => draft(path)),
  ];
}
