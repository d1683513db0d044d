import path from "node:path";
import type { ImportHints } from "../../registry/built-in-toolchain";

// A dotted name in quotes is how `mock.patch` and a framework's settings import.
const IMPORT =
  /(?:\bfrom(?:[ \t]|\\\r?\n)+[\w.]+(?:[ \t]|\\\r?\n)+)?\bimport\b[ \t]*(?:\((?:#[^\n]*\n|[^)#])*\)|(?:\\\r?\n|[^\n#])*)|["']\w+(?:[.:]\w+)+["']|importorskip\(\s*["']\w+|__all__[^\])]*/g;

export const imports: ImportHints = {
  files: /\.py$/,
  importable: /\.(py\w?|so|zip|egg|whl)$/,
  // A module brings along the packages that it lies in.
  namesIn: (file, text) => [
    ...((text.match(IMPORT) ?? []).join(" ").match(/[\p{L}\p{N}_]+/gu) ?? []),
    ...file.split("/").slice(0, -1),
  ],
  namesOf(file) {
    const { dir, name, ext } = path.posix.parse(file);
    if (ext !== ".py") return [];
    return [name === "__init__" || name === "__main__" ? path.posix.basename(dir) : name];
  },
  computed:
    /\b(import_module|__import__|sys\.modules|pkgutil|runpy|import_string|entry_points|spec_from_file_location|SourceFileLoader|__subclasses__)\b/,
  startsPrograms: /\b(subprocess|os\.(system|popen|exec\w+|spawn\w+))\b/,
};
