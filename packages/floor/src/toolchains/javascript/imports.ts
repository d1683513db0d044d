import path from "node:path";
import type { ImportHints } from "../../registry/built-in-toolchain";

const SPECIFIER =
  /(?:\b(?:from|import)\s*|\b(?:import|require|resolve|\w*[mM]ock\w*|\w+Actual|proxyquire|rewire)\s*(?:<[^(]{0,200}>)?\(\s*(?:\/\*.*?\*\/\s*)?|<reference path=)["'`]([^"'`\s]+)["'`]/g;
const ENTRY_POINT = /"(\.?\/?[^"\s]+\.[cm]?[jt]sx?)"|"main":\s*"([^"]+)"/g;

const withoutExtension = (file: string): string =>
  file.replace(/(?<=[^/.])(\.d)?\.([cm]?[jt]sx?|json|vue|svelte)$/, "");
const isManifest = (file: string): boolean => path.posix.basename(file) === "package.json";
const isTsconfig = (file: string): boolean => /(^|\/)[jt]sconfig[^/]*\.json$/.test(file);

/** A relative import names a path. Any other may go through an alias, so only its last part is known. */
function nameOfImport(specifier: string, file: string): string {
  const plain = withoutExtension(specifier.replace(/\?.*/, "").replace(/\/$/, ""));
  if (/^\.\.?(\/|$)/.test(plain)) return path.posix.join("/", path.posix.dirname(file), plain);
  return path.posix.basename(plain).replace(/^[#~@$]/, "");
}

const mayConfigureBabel = (file: string, text: string): boolean =>
  /babel/i.test(file) || (!isManifest(file) && /\b(presets|plugins)\s*[:=]\s*\[|\bvisitor\b/.test(text));

/** A file with no import or export is a script, and all its names are global. */
const hasGlobalTypes = (file: string, text: string): boolean =>
  /\.[cm]?tsx?$/.test(file) &&
  (/\bdeclare\s+(global|module)\b|<reference /.test(text) || !/^\s*(import|export)\b/m.test(text));

export const imports: ImportHints = {
  files: /\.([cm]?[jt]sx?|vue|svelte)$|(^|\/)(package|[jt]sconfig[^/]*)\.json$/,
  namesIn(file, text) {
    if (!isManifest(file)) return [...text.matchAll(SPECIFIER)].map(([, name = ""]) => nameOfImport(name, file));
    const entries = [...text.matchAll(ENTRY_POINT)].map(([, one, main]) => one ?? main);
    return [...entries, "index"].map((entry) => nameOfImport(`./${entry}`, file));
  },
  namesOf(file, text = "") {
    const whole = `/${withoutExtension(file)}`;
    const folder = path.posix.dirname(whole);
    // A manifest stands for its package, and passes an import on to the entry points.
    if (isManifest(file)) return [folder, path.posix.basename(/"name":\s*"([^"]+)"/.exec(text)?.[1] ?? folder)];
    return [whole, ...(whole.endsWith("/index") ? [folder] : [])].flatMap((one) => [one, path.posix.basename(one)]);
  },
  // An alias with a star keeps the last part of a name.
  aliasesIn(file, text) {
    const paths = (isTsconfig(file) && /"paths"\s*:\s*\{[^}]*/.exec(text)?.[0]) || "";
    return [...paths.matchAll(/"([^"*]+)"\s*:\s*\[\s*"([^"*]+)"/g)].map(([, alias = "", target = ""]) => [
      nameOfImport(alias, ""),
      path.posix.basename(withoutExtension(target).replace(/\/index$/, "")),
    ]);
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
  bearsOnAllCompiled: (file, text) => mayConfigureBabel(file, text) || hasGlobalTypes(file, text),
  needsNoImport: /\.d\.[cm]?ts$/,
};
