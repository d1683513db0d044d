// The kinds of file that decide how far a change can reach.

import type { Toolchains } from "../registry/toolchains";

const SETTINGS = /(^|\/)(\.[^/]+|[^/]+\.(config|conf)(\.\w+)+|[^/]+\.lockb?)$/;

/** Whether the file tells tools what to install or how to run, so that no trace shows who depends on it. */
export function isSettings(file: string, toolchains: Toolchains): boolean {
  const kinds = ["runnerConfig", "manifest", "dependencies", "lockfile", "setupInput"] as const;
  return (
    SETTINGS.test(file) ||
    kinds.some((kind) => toolchains.isNamed(kind, file)) ||
    toolchains.matches("loadedByRunner", file) ||
    toolchains.parts("imports").some(({ needsNoImport }) => needsNoImport?.test(file))
  );
}

const PROSE =
  /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CODEOWNERS)(\.\w+)?$|^\.(github|vscode)\/.*\.(ya?ml|json)$|^docs?\/.*\.(png|jpe?g|gif|svg)$/;

const FOR_OTHER_TOOLS =
  /^(\.(mailmap|git-blame-ignore-revs|all-contributorsrc)|\.(readthedocs|codecov)\.ya?ml|(mkdocs|codecov)\.yml)$/;

/** Whether the file holds the settings of something that runs no test. */
export const isForOtherTools = (file: string): boolean => FOR_OTHER_TOOLS.test(file);

/** Whether the file is for people or for other services, so that only a trace can tie it to a test. */
export const isProse = (file: string): boolean => PROSE.test(file) || isForOtherTools(file);

const TRANSLATION = /^((?:.*?\/)??(?:_?locales?|i18n|translations))\/.*\.(?:json|ya?ml|pot?|ftl)$/;

/** The folder of all translations, if the file is one. Native code does not read these, and no tool sets tests up by them. */
export const translationsFolderOf = (file: string): string | undefined => TRANSLATION.exec(file)?.[1];
