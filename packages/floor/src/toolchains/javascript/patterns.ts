import type { FileNames } from "../../contract/toolchain";
import type { MoreNames, Patterns } from "../../registry/patterns";
export const files: FileNames = {
  code: /\.([cm]?[jt]sx?|vue|svelte)$/i,
  test: /[._-](test|spec|test-d)\.[cm]?[jt]sx?$|^test(-.+)?\.[cm]?[jt]sx?$/,
  support: /^(jest|vitest|mocha)[-_.]setup\.\w+$/i,
  runnerConfig:
    /^((jest|vitest|ava|playwright|karma)\.(.+\.)?(config|conf|workspace)\.(.+\.)?\w+|\.mocharc\.\w+|mocha\.opts|\.taprc|node\.config\.json)$/,
  manifest: /^package\.json$/,
  dependencies:
    /^(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|[jt]sconfig.*\.json|(babel|vite)\.config\.\w+|\.babelrc)$/,
  installed: /^(node_modules|\.yarn|\.pnp\..+|\.pnpm-store|\.husky|\.nx)$/,
  linterConfig:
    /^(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|biome\.jsonc?|[jt]sconfig.*\.json|\.prettier\w+(\.\w+)?|prettier\.config\.\w+)$/,
};

export const names: MoreNames = {
  testCode: /\.([cm]?[jt]sx?|coffee)$/,
  alwaysSource: /^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|tsconfig.*\.json|\.eslintrc.*)$/,
  setupInput:
    /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|\.(npmrc|yarnrc(\.yml)?|nvmrc)|bun\.lockb|.*\.prisma)$/,
  lockfile: /^(pnpm-lock\.yaml|package-lock\.json)$/,
  packageRoot: /^package\.json$/,
  builtPackage: /^package\.json$/,
  packages: /^(node_modules|\.yarn)$|\.min\.js$/,
  buildOutput: /^\.(next|nuxt|svelte-kit)$/,
  copiedByInstall: /^package\.json$/,
  lintedSource: /\.tsx?$/,
  quotesValues: /\.[cm]?[jt]sx?$/,
  settings: /^(package|tsconfig)\b/,
  tooling: /^(\..+rc\.[cm]?js|gulpfile\.\w+)$/,
  lintSettings:
    /^(\.eslintrc(\.\w+)?|(eslint|xo)\.config\.\w+|\.eslintignore|biome\.jsonc?|\.oxlintrc\.json|[jt]sconfig.*\.json)$/,
  sharedLintSettings: /^package\.json$/,
  runnerScript: /mocha|jest/i,
};

export const patterns: Patterns = {
  bookkeeping:
    /(^|\/)(node_modules\/(\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*|\.pnpm\/lock\.yaml|\.package-lock\.json|\.yarn-(integrity|state\.yml))|\.yarn\/install-state\.gz)$/,
  loadedByRunner: /(^|\/)__mocks__\//,
  runnerFolder: /__mocks__\/.*$/,
  buildScript: /tsconfig/,
  linterName: /eslint|biome|[jt]sconfig/,

  linter: /^(biome|tsc|tsgo|eslint|oxlint)( |$)/,
  typeCheck: /^(tsc|tsgo) .*--noEmit/,
  install: /^((npm|pnpm|bun|yarn)( -\S+( [^-]\S*)?)* (install|i|ci)( |$)|yarn( -\S+)*$)/,
  routine: /^(corepack|(npm|pnpm|yarn) config)( |$)/,
  publishes:
    /^(?!echo |printf )\S+( (-\S+|npm|run))* (publish|deploy|release|upload)( |$)|^(semantic-release|release-it|np|pkg-pr-new)( |$)/,
  callsOut: /^nx-cloud( |$)/,
  changesMachine: /^(npm|pnpm|yarn|bun) (.* )?(-g|--global|global|--location=global)( |$)/,
  needsBrowser: /^(playwright|cypress|wdio|nightwatch|testcafe|karma|puppeteer|test-storybook|ng (e2e|test))( |$)/,
  watches: /^(tsc|mocha|ava|vitest|rollup)( .*)? (-w|watch|dev)( |$)|^nodemon/,
  onlyChanged: /^nx affected|^(turbo|lerna) .*--(affected|since)/,
  leavesTestsOut:
    / (?:--(?:exclude|ignore|testPathIgnorePatterns|test-skip-pattern|test-name-pattern|testNamePattern|f?grep)|-[gt])[= ](\S+)/,
  compiler:
    /^(tsc|tsgo|vue-tsc|tsup|tsup-node|tsdown|tshy|zshy|unbuild|bunchee|pkgroll|microbundle|rollup|rolldown|esbuild|swc|babel|webpack|ncc|postcss|sass|tailwindcss|tsc-alias|publint|attw|api-extractor|svelte-package|(vite|bun|preconstruct|rslib|parcel) build)( |$)/,
  generator:
    /^(prisma generate|graphql-codegen|svelte-kit sync|(nuxt|nuxi|wxt) prepare|(next|react-router) typegen|astro sync|tsr generate|lingui compile|relay-compiler)( |$)/,
  fileTool: /^(mkdirp|cpy|cpx|copyfiles|rimraf|premove|del|del-cli)( |$)/,
  taskRunner: /^(turbo|nx|lerna run) /,
  siteBuild: /^(next|nuxt|nuxi|ng|astro|gatsby|remix|react-scripts|docusaurus|vitepress|storybook) build/,
  pageBuild: /^(vite build|webpack|parcel)/,
  interpreter: /^(node|tsx|ts-node|bun|jiti|zx)$/,
  installedProgram: /(^|\/)node_modules\//,

  hasOwnSteps: /(^|[\s(])(npm|pnpm|yarn) (test|run(?! -r| --recursive))(\s|$)(?!.*--workspaces)/,
  changesShell: /^nvm(\s|$)/,
  doesNothing: /^node -e (""|''|0)$/,

  ciVariable: /^(HUSKY|(NPM|PNPM|YARN|COREPACK|TURBO|NX|PLAYWRIGHT|CYPRESS)_\w+)$/i,
  outerVariable: /^(npm_(package|lifecycle)_.*|npm_config_local_prefix|INIT_CWD|NODE_TEST_CONTEXT)$/,
  loadsCode: /^NODE_OPTIONS=(.*--(require|import|loader)|(.* )?-r )/s,
  narrowsInstall: /^NODE_ENV=production$/,
  variablePrefix: /^(VITE|NEXT_PUBLIC|REACT)(_APP)?_/,

  // As from ts-jest and ts-node, which check types before they run a file.
  typeError: /\bTS\d{4,5}:/,
  wrongVersion:
    /ERR_PNPM_UNSUPPORTED_ENGINE|engine "node" is incompatible|requires? (at least )?Node|\bnode: bad option: /,
  refusesDotfiles: /serve-static|sendFile|SendStream|node_modules\/send\//,
  missingImport:
    /(?:Cannot find (?:module|package)|Failed to (?:load url|resolve \w+(?: for package)?)) ['"]?([^\s'"]+)/i,
  missingPackage:
    /(?:Cannot find (?:package|module)|Failed to resolve (?:entry for package|import)) ['"]([^'"./][^'"]*)['"]/,

  publishingCode: /\b(npm|pnpm|yarn|bun)\W{1,6}(publish|upload|push)\b/,
  suppression: [
    /^(?:es|ox|style|ts)lint[-:]disable(?:(?!\s--)[\s\S])*([\s\S]*)/,
    /^eslint\s+[\w@/-]+\s*:\s*\[?["']?(?:off|0)(?:(?!\s--)[\s\S])*([\s\S]*)/,
    /^(?:biome-ignore(?:-all|-start)?|deno-lint-ignore)\s[^:]*(.*)/,
    /^(?:[cv]8|istanbul) ignore (?:next|if|else|file|start)(?: \d+)?(?: -- @preserve)?(.*)/,
    /^node:coverage (?:disable|ignore next(?: \d+)?)(.*)/,
    /^@ts-(?:ignore|expect-error|nocheck)(?:\W*TS\d+)?(.*)/,
  ],
  directive: /<explanation>/gi,
  expectsTypeError: /@ts-expect-error/,
  dropsType: /[\w)\]}"'`] as any\s*(?=[)\],;}]|$)/,
  lintSection: /^(eslintConfig|eslintIgnore|xo)$/,
  skipsFiles: /^eslintIgnore$/,
  strictness: /^checkJs$/,
};
