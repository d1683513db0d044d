// Files that hold a runner's settings among other things. Replay takes those settings from the base, and the rest, such as dependencies, from the head.
import path from "node:path";
import type { ChangedFile } from "../syntax/change/read-change";
import { findAll, type Span, splice } from "../syntax/tree";
import { type Command, readManifest, scriptsReached, wordsOf } from "./commands";

type Restore = (before: string, after: string, file: ChangedFile, commands: readonly Command[]) => string;

const RUNNER_KEYS = ["jest", "mocha", "ava", "tap", "vitest"];
const squeezed = (text: string): string => text.replace(/^\s*#.*$/gm, "").replace(/\s+/g, "");

const packageJson: Restore = (before, after, _file, commands) => {
  const [old, now] = [readManifest(before), readManifest(after)];
  if (!old || !now) return after;
  const restored = { ...now, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, old[key]])) };
  const names = scriptsReached(
    commands.map(({ run }) => run),
    old.scripts ?? {},
  );
  if (names.length > 0)
    restored.scripts = {
      ...now.scripts,
      ...Object.fromEntries(names.map((name) => [name, old.scripts?.[name] as string])),
    };
  return JSON.stringify(restored) === JSON.stringify(now) ? after : `${JSON.stringify(restored, null, 2)}\n`;
};

/** For files in which the order of parts does not matter: takes out the head's matches of `part` and appends the base's. */
function parts(part: RegExp): Restore {
  return (before, after) => {
    const [old, now] = [before, after].map((text) => text.match(part)?.join("\n") ?? "");
    return squeezed(old ?? "") === squeezed(now ?? "") ? after : `${after.replace(part, "")}\n${old}\n`;
  };
}

const sections = (names: string): Restore =>
  parts(new RegExp(`^[ \\t]*\\[\\[?(?:${names})\\]\\]?.*(?:\\r?\\n(?![ \\t]*\\[[\\w[].*\\][ \\t]*\\r?$).*)*`, "gm"));

/** Puts the base's matches of `part` where the head's are; `anchor` says where they go if the head has none. */
function inPlace(part: RegExp, anchor?: RegExp): Restore {
  return (before, after) => {
    const [old = [], now = []] = [before, after].map((text): string[] => text.match(part) ?? []);
    if (squeezed(old.join("")) === squeezed(now.join(""))) return after;
    if (now.length === 0) return anchor ? after.replace(anchor, (place) => `${old.join("\n")}${place}`) : after;
    let index = 0;
    return after.replace(part, () => old[index++] ?? "");
  };
}

const inTurn =
  (...steps: Restore[]): Restore =>
  (before, after, file, commands) =>
    steps.reduce((text, step) => step(before, text, file, commands), after);

const makefile: Restore = (before, after, file, commands) => {
  const words = commands.flatMap(({ run }) => (/\b(make|just)\b/.test(run) ? wordsOf(run) : []));
  const targets = words.filter((word) => /^[\w-]+$/.test(word));
  const recipe = new RegExp(`^(?:${targets.join("|")})[ \\t]*:(?!=).*(?:\\r?\\n[ \\t]+\\S.*)*`, "gm");
  return targets.length > 0 ? inPlace(recipe, /$/)(before, after, file, commands) : after;
};

const viteConfig: Restore = (before, after, file) => {
  const [old, now] = [file.before, file.after].map(
    (version): Span | undefined =>
      findAll(
        version?.source?.root,
        (node) => node.kind === "pair" && node.text === "test" && node.kids[0]?.kind === "record",
      )[0],
  );
  if (!now) return old ? before : after;
  return splice(after, [{ ...now, text: old ? before.slice(old.start, old.end) : "test: {}" }]);
};

const SUREFIRE =
  "(?:skipTests|maven\\.test\\.[\\w.]+|testFailureIgnore|test|groups|excludedGroups|surefire\\.(?!version)[\\w.]+)";
const RESTORERS: [RegExp, Restore][] = [
  [/^package\.json$/, packageJson],
  [/^vite\.config\.[cm]?[jt]s$/, viteConfig],
  [/^pyproject\.toml$/, sections("tool\\.pytest[\\w.]*")],
  [/^(setup\.cfg|tox\.ini)$/, sections("tool:pytest|pytest")],
  [
    /^Cargo\.toml$/,
    inTurn(sections("test|profile\\.test"), inPlace(/^(?:test|doctest|harness|autotests)\s*=\s*false.*$/gm)),
  ],
  [/^(GNUm|M|m)akefile$|^[Jj]ustfile$/, makefile],
  [
    /^pom\.xml$/,
    inTurn(
      inPlace(
        /(?<=maven-surefire-plugin<\/artifactId>(?:(?!<\/plugin>)[\s\S]){0,400})<configuration>[\s\S]*?<\/configuration>/g,
      ),
      inPlace(new RegExp(`<(${SUREFIRE})>[^<]*</\\1>`, "g")),
    ),
  ],
  [
    /^build\.gradle(\.kts)?$/,
    parts(/^(?:test|tasks\.test|tasks\.(?:named|withType)\W+[tT]est\b.*?)\s*\{[\s\S]*?^\}/gm),
  ],
];

/** The head's file with the base's runner settings, if this is such a file and they differ. */
export function withOldSettings(file: ChangedFile, commands: readonly Command[]): string | undefined {
  // A tree's spans count the byte order mark; patterns that start a line do not expect one.
  const mark = file.after?.source ? "" : /^\uFEFF/;
  const restore = RESTORERS.find(([name]) => name.test(path.posix.basename(file.path)))?.[1];
  const after = file.after?.text?.replace(mark, "");
  // A new package has no old settings; a new file beside old tests can only add some.
  if (
    !restore ||
    after === undefined ||
    (!file.before && !/\.(toml|cfg|ini)$|vite/.test(file.path)) ||
    (!file.before && file.path.endsWith("Cargo.toml"))
  )
    return undefined;
  const restored = restore(file.before?.text?.replace(mark, "") ?? "", after, file, commands);
  return restored === after ? undefined : restored;
}

/** Whole files that a runner or its toolchain loads by itself. */
export function isLoadedByRunner(file: string): boolean {
  return /(^|\/)(__mocks__\/|(site|user)customize\.py$|\.mvn\/maven\.config$|META-INF\/services\/org\.junit)/.test(
    file,
  );
}
