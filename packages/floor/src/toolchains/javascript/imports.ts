import path from "node:path";
import type { ImportHints } from "../../registry/built-in-toolchain";

const SPECIFIER =
  /(?:\b(?:from|import)\s*|\b(?:import|require|resolve|\w*[mM]ock\w*|\w+Actual|proxyquire|rewire)\s*(?:<[^(]{0,200}>)?\(\s*(?:\/\*.*?\*\/\s*)?|<reference path=)["'`]([^"'`\s]+)["'`]/g;
const ENTRY_POINT = /"(\.?\/?[^"\s]+\.[cm]?[jt]sx?)"|"main":\s*"([^"]+)"/g;

const withoutExtension = (file: string): string =>
  file.replace(/(?<=[^/.])(\.d)?\.([cm]?[jt]sx?|json|vue|svelte)$/, "");
const isManifest = (file: string): boolean => path.posix.basename(file) === "package.json";
const isTsconfig = (file: string): boolean => /(^|\/)[jt]sconfig[^/]*\.json$/.test(file);

/** The names that a tsconfig gives to single modules. An alias with a star keeps the last part of a name. */
function aliasesIn(text: string): { alias: string; target: string }[] {
  const paths = /"paths"\s*:\s*\{[^}]*/.exec(text)?.[0] ?? "";
  return [...paths.matchAll(/"([^"*]+)"\s*:\s*\[\s*"([^"*]+)"/g)].map(([, alias = "", target = ""]) => ({
    alias: nameOfImport(alias, ""),
    target: path.posix.basename(withoutExtension(target).replace(/\/index$/, "")),
  }));
}

/** A relative import names a path. Any other may go through an alias, so only its last part is known. */
function nameOfImport(specifier: string, file: string): string {
  const plain = withoutExtension(specifier.replace(/\?.*/, "").replace(/\/$/, ""));
  if (/^\.\.?(\/|$)/.test(plain)) return path.posix.join("/", path.posix.dirname(file), plain);
  return path.posix.basename(plain).replace(/^[#~@$]/, "");
}

export const imports: ImportHints = {
  files: /\.([cm]?[jt]sx?|vue|svelte)$|(^|\/)(package|[jt]sconfig[^/]*)\.json$/,
  namesIn(file, text) {
    if (isTsconfig(file)) return aliasesIn(text).map(({ target }) => target);
    if (!isManifest(file)) return [...text.matchAll(SPECIFIER)].map(([, name = ""]) => nameOfImport(name, file));
    const entries = [...text.matchAll(ENTRY_POINT)].map(([, one, main]) => one ?? main);
    return [...entries, "index"].map((entry) => nameOfImport(`./${entry}`, file));
  },
  namesOf(file, text = "") {
    const whole = `/${withoutExtension(file)}`;
    const folder = path.posix.dirname(whole);
    if (isTsconfig(file)) return [whole, ...aliasesIn(text).map(({ alias }) => alias)];
    // A manifest stands for its package, and passes an import on to the entry points.
    if (isManifest(file)) return [folder, path.posix.basename(/"name":\s*"([^"]+)"/.exec(text)?.[1] ?? folder)];
    return [whole, ...(whole.endsWith("/index") ? [folder] : [])].flatMap((one) => [one, path.posix.basename(one)]);
  },
  computed:
    /(?<![.\w])(require|import)\s*\(\s*(?!(\/\*.*?\*\/\s*)?(["'][^"']*["']|`[^`$]*`)\s*[,)])\S|import\.meta\.glob|require\.(context|cache)/,
  startsPrograms: /["'](node:)?(child_process|worker_threads|execa|cross-spawn|shelljs|zx|tinyexec)["']/,
  readsUnseen:
    /(\bfrom\s*|\(\s*)["'](esbuild|vite|rolldown|tsup|tsdown|@rspack\/core|@rsbuild\/core|@parcel\/core)["']/,
  setsUpAll: /^(before|after)(Each)?\(/m,
  extendsCompiler: /\bvisitor\s*[:=]\s*\{/,
  readsWhenCompiled:
    /(\bfrom|\bimport|\brequire\()\s*["'][^"'\n]*(macro|\*)|\b(preval|codegen)\b|import\.meta\.glob|require\.context/,
  // A file with no import or export is a script, and all its names are global.
  hasGlobalTypes: (file, text) =>
    /\.[cm]?tsx?$/.test(file) && (/\bdeclare\s+(global|module)\b/.test(text) || !/^\s*(import|export)\b/m.test(text)),
  needsNoImport: /\.d\.[cm]?ts$/,
};
