import fs from "node:fs";
import path from "node:path";
import { isInside, type Rule } from "./rules";

const TMP = "/tmp";
const REAL_TMP = "/tmp/.pawl-real-tmp";
// Bubblewrap takes 9000 arguments, and a link costs three.
const MOST_TMP_LINKS = 2000;

/**
 * Many programs write to /tmp whatever TMPDIR says, yet repositories lie there too. So /tmp is private, and what it
 * held shows through read-only: mounted where the command works, and linked elsewhere, since a mount fails when its
 * source vanishes meanwhile.
 */
function privateTmp(inUse: string[]): string[] {
  const entries = fs.readdirSync(TMP).map((name) => path.join(TMP, name));
  const mounted = entries.filter((entry) => inUse.some((file) => isInside(entry, file)));
  const linked = entries.filter((entry) => entry !== REAL_TMP && !mounted.includes(entry)).slice(0, MOST_TMP_LINKS);
  return [
    ...["--tmpfs", TMP, "--ro-bind", TMP, REAL_TMP],
    ...mounted.flatMap((entry) => ["--ro-bind", entry, entry]),
    ...linked.flatMap((entry) => ["--symlink", path.join(REAL_TMP, path.basename(entry)), entry]),
  ];
}

function mount(rule: Rule): string[] {
  if (rule.access === "writable") return ["--bind", rule.path, rule.path];
  if (rule.access === "read_only") return ["--ro-bind", rule.path, rule.path];
  return rule.isFolder ? ["--tmpfs", rule.path] : ["--ro-bind", "/dev/null", rule.path];
}

/** The arguments that go between `bwrap` and the command. */
export function bubblewrapArguments(rules: Rule[], cwd: string): string[] {
  const tmpIsPrivate = !rules.some((rule) => rule.access !== "read_only" && isInside(rule.path, TMP));
  const secondViews = rules
    .filter((rule) => tmpIsPrivate && rule.access === "hidden" && isInside(TMP, rule.path))
    .map((rule) => ({ ...rule, path: path.join(REAL_TMP, path.relative(TMP, rule.path)) }));
  // A read-only mount at or above /tmp would cover the private one, and has nothing to take back.
  const all = [...rules.filter((rule) => !tmpIsPrivate || !isInside(rule.path, TMP)), ...secondViews];
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev"],
    // Another process's /proc entry is a door to its mounts, and root's capabilities could undo ours.
    ...["--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL"],
    ...(tmpIsPrivate ? privateTmp([cwd, ...rules.map((rule) => rule.path)]) : []),
    ...all.flatMap(mount),
    ...all.flatMap((rule) => (rule.access === "hidden" && rule.isFolder ? ["--remount-ro", rule.path] : [])),
    ...["--chdir", cwd, "--"],
  ];
}
