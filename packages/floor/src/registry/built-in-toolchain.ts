// A built-in toolchain is a `Toolchain` with further members. They are private, so they may change in any release.

import type { Environment } from "@pawl/process";
import type { Check } from "../config/config";
import type { Chunks, Tool } from "../contract/tool";
import type { DetectedCommands, Install, Toolchain } from "../contract/toolchain";
import type { Observation } from "../reports/observation";
import type { Report } from "../reports/report";
import type { Language } from "../syntax/language";
import type { SourceFile } from "../syntax/source-file";
import type { MoreNames, Patterns } from "./patterns";
import type { CiCommand, CiJob, Leaf, Project, ShellCommand, WantedVersion } from "./project";
import type { Toolchains } from "./toolchains";
import type { Tree } from "./tree";

export interface BuiltInTool extends Tool {
  read?(output: Chunks, report: Report): Promise<void>;
  /** Shell code for every shim of every tool, just before the real program starts. */
  beforeEachProgram?: string;
  /** A test file that does not load keeps no other from running. */
  loadsFilesApart?: boolean;
  /** Each test file gets its own modules and globals, unless a hook leaves the file `not-isolated` in its folder. */
  isolatesFiles?: { /** Code that may act on other files all the same. */ leaksFrom?: RegExp };
  /** Code that does not compile takes along all the tests that need it, whichever file the error names. */
  compilesTogether?: boolean;
  /** Tests in other languages can load its code into their own process. */
  linksIntoOthers?: boolean;
  /** What it prints when a test file does not load, if it then writes no result. */
  loadFailure?: RegExp;
  /** For a tool that writes JUnit reports by itself: their globs, if a folder with these files uses it. */
  reports?(files: readonly string[]): string[];
  /** Reads such a tool's output as it runs, for the gaps that its reports do not show. */
  watch?(): OutputWatcher;
  /** For a tool whose hooks leave out the files in `leave-out.json`, and name those that they met in `left-out`. */
  leavesOut?: {
    /** The programs that its trace follows when a test starts them. */
    interpreter?: RegExp;
    /** Test files share a process, so one may use what another loaded or read first. */
    sharesModules?: boolean;
    /** A test file's trace shows every module that bears on it, since types are not checked. */
    tracesEveryImport?: boolean;
    /** The folders in which it never looks for tests. */
    neverSearched?: RegExp;
    /** For a command that starts the runner and judges nothing but its test files: whether it may run a file of its folder. */
    filesOfCommand?(command: string, folder: string): ((file: string) => boolean) | undefined;
  };
}

/** Finds imports by text alone. One file may import another if they have a name in common: too many do no harm. */
export interface ImportHints {
  /** The paths of the files that can import. */
  files: RegExp;
  /** The paths of the files that can be imported. Default: any. */
  importable?: RegExp;
  namesIn(file: string, text: string): string[];
  /** The names by which any file may be imported. */
  namesOf(file: string, text?: string): string[];
  /** The names that a settings file makes stand for others. */
  aliasesIn?(file: string, text: string): [alias: string, target: string][];
  /** Code that works out what to import as it runs. */
  computed: RegExp;
  /** Code that may start other programs. */
  startsPrograms: RegExp;
  /** Code that may have native code read the project's source, as a bundler does. */
  readsUnseen?: RegExp;
  /** Code in a test file that runs for the tests of all the files in its process, as Mocha's root hooks do. */
  setsUpAll?: RegExp;
  /** The paths of code that is in force with no import. */
  needsNoImport?: RegExp;
  /** Code of a compiler's plugin, which may read any file. */
  extendsCompiler?: RegExp;
  /** Code for which a compiler reads files that it does not import, as for a macro. */
  readsWhenCompiled?: RegExp;
  /** Whether the file bears on how others compile, though they do not import it, as a global type does. */
  bearsOnAllCompiled?(file: string, text: string): boolean;
}

export interface OutputWatcher {
  onLine: (line: string) => void;
  addTo(observation: Observation, check: Pick<Check, "run" | "cwd">, checkout: WatchedCheckout): void;
}

export interface WatchedCheckout {
  root: string;
  files: readonly string[];
  toolchains: Toolchains;
}

/** A program that only starts another, and those of its options that take a value. */
export type Launcher = [program: RegExp, valued?: RegExp];

/** Collects the commands that a script runs. */
export interface Expansion {
  tree: Tree;
  script(text: string, dir: string, caller: ShellCommand): Promise<void>;
  command(command: ShellCommand): Promise<void>;
}

export interface DetectionHints {
  /** Whether the project needs checks of its own even where one in a folder above it has some. */
  standsAlone?(project: Project): Promise<boolean>;
  /** Names of files do not show whether a project has tests. */
  testsAmongSource?: boolean;
  /** A repository with no manifest may still have its tests. */
  needsNoManifest?: boolean;
  /** The arguments of its test command are goals, such as `deploy`, and not the names of tests. */
  takesGoals?: boolean;
  launchers?: Launcher[];
  /** What an interpreter really starts. `unwrap` takes the launchers off a command. */
  programOf?(program: string, args: string[], unwrap: (words: string[]) => string[]): string[] | undefined;
  /** Follows a command into the scripts that it starts. After `kept`, the command also counts as itself. */
  expand?(command: ShellCommand, program: string[], into: Expansion): Promise<"followed" | "kept" | undefined>;
  rewritesFiles?(leaf: Leaf): boolean;
  /** A step of CI's that is in this language, changed so that it finds the project's own tools. */
  adoptStep?(project: Project, command: CiCommand): Promise<string | undefined>;
  /** The same for a step that no toolchain adopts. `isOwn` if it needs this one's install. */
  adoptOtherStep?(project: Project, command: CiCommand): Promise<{ run: string; isOwn: boolean }>;
  /** Whether these run tests that need no bundled web page, which a server in another language may embed. */
  needsNoPage?(tree: Tree, leaves: readonly Leaf[]): boolean;
  /** The folders that need an install, if not only those that have its checks. */
  foldersToInstall?(tree: Tree, use: { checked: string[]; entered: string[]; testJobs: CiJob[] }): string[];
  /** The files that hold one tool's version, and that tool. */
  versionFiles?: Record<string, string>;
  /** The usual name of a tool, by the name that version managers give it. */
  toolNames?: Record<string, string>;
  /** The versions that the manifests in `dir` ask for. Each `file` is named from there. */
  versions?(tree: Tree, dir: string): Promise<WantedVersion[]>;
}

export type Scripts = Readonly<Record<string, string>>;

/** For a manifest that holds named shell commands. */
export interface ScriptHints {
  manifest: string;
  read(manifest: string | undefined): Scripts;
  /** The names of the scripts that `commands` start. */
  reached(commands: readonly string[], scripts: Scripts): string[];
  /** Shell code that does what `step` does, with each script that it calls written out by `write`. */
  inline(step: string, scripts: Scripts, callers: string[], write: WriteScript): string | undefined;
}

export type WriteScript = (text: string, callers: string[]) => string;

export interface DownloadCache {
  /** A project with a file of this name uses the tool. */
  marker: RegExp;
  /** The tool is installed if this exists. */
  present: string;
  folders: string[];
  /** For a tool that would choose another place inside the sandbox. */
  variables?: Environment;
}

/** For a tool that downloads the version of a program that a project pins. */
export interface DownloadedPrograms {
  marker: RegExp;
  /** Names the tool's folder. */
  variable: string;
  usual(env: Environment, home: string): string;
  /** The folders in it that hold one entry for each version. */
  versionsIn: string[];
}

export interface BuildCachePlaces {
  /** The checkout's files. */
  dir: string;
  /** The checkout's folder for caches that need not be among the files. */
  cacheDir: string;
  /** For records that belong to this checkout, out of its commands' reach. */
  ownDir: string;
  /** For copies that serve every checkout of the repository. */
  sharedDir: string;
}

/** The commit that a checkout holds, or is about to. */
export interface CachedCommit {
  id: string;
  tracked: readonly string[];
  /** Whether an earlier commit has the files of the trusted one that this is judged against. */
  isTrusted(earlier: string): Promise<boolean>;
  /** The files that may compile otherwise than in an earlier commit. Undefined if any may. */
  staleSince(earlier: string): Promise<ReadonlySet<string> | undefined>;
}

/** What one tool compiled in one checkout. */
export interface BuildCache {
  /** The folders among the checkout's files that `restore` sees to. */
  folders?(tracked: readonly string[]): string[];
  /** Puts back what was kept, except in the folders that `setup` made. Resolves to true if it filled `cacheDir`. */
  restore(commit: CachedCommit, isFromSetup: (folder: string) => boolean): Promise<boolean>;
  keep(commit: CachedCommit): Promise<void>;
  /** Keeps what was compiled for a commit under judgement, for the day that it is trusted. */
  setAside?(commit: CachedCommit): Promise<void>;
  /** Drops what depends on the installed packages, which are about to change. */
  forget?(): Promise<void>;
  /** Whether a file is part of it, and so no one's work, even if git does not ignore it. */
  includes?(file: string): boolean;
}

export interface CheckoutHints {
  downloadCaches?(env: Environment, home: string): DownloadCache[];
  downloadedPrograms?: DownloadedPrograms;
  /** `name` is its entry in `tool_caches`, and `env` is the config's. */
  buildCache?: { name: string; open(places: BuildCachePlaces, env: unknown): BuildCache };
  /** The command that builds again what `setup` built in `dir`, and leaves the installed packages as they are. */
  rebuild?(setup: string, dir: string, tracked: readonly string[]): string | undefined;
  /** The manifests that can name a dependency beside the repository, each with the pattern that comes before its path. */
  siblings?: [manifest: RegExp, before: string][];
  /** A file by which an installer records that it built a package from the project's own folder. */
  copyRecord?: { name: string; says: RegExp };
  /** The project's own packages that the checkout at `root` would load from the user's checkout. */
  foreignPackages?(root: string, usersRoot: string, files: readonly string[]): string[];
}

/** The head's text of a file, with the runner's settings as they are in `before`. */
export type RestoreSettings = (
  before: string,
  after: string,
  more: { commands: readonly string[]; sources: { before?: SourceFile; after?: SourceFile } },
) => string;

export interface CodeHints {
  /** The files that hold a runner's settings among other things. A new one counts only with `evenIfNew`. */
  runnerSettings?: { file: RegExp; restore: RestoreSettings; evenIfNew?: boolean }[];
  /** The snapshots of a file by their names, if it is in the format of one of the language's libraries. */
  readSnapshots?(file: string, text: string): Map<string, string> | undefined;
  /** The name by which tests import the package of this manifest. */
  packageName?(file: string, text: string): string | undefined;
  /** The lines of a manifest that put a local copy in place of a test library. */
  redirectedLibraries?(file: string, text: string): string[];
  /** Those of the written paths that patch a test library, or are found before it. */
  copiedLibraries?(written: readonly string[]): string[];
  /** The values in settings that are written as code, or as JSON with comments. */
  readSettings?: {
    files: RegExp;
    code(file: string, text: string): Promise<unknown>;
    json(text: string): Promise<unknown>;
  };
  /** For a runner that checks types first, and so fails a test without running it. */
  typeChecks?: { files: RegExp; turnOff(text: string): string };
  /** The file that a line of output says could not be imported. */
  missingFile?(line: string): string | undefined;
}

export interface BuiltInToolchain extends Toolchain {
  detect?(project: Project): DetectedCommands | Promise<DetectedCommands>;
  install?(project: Project, use: { hasChecks: boolean }): Install | Promise<Install>;
  runners?: readonly BuiltInTool[];
  linters?: readonly BuiltInTool[];
  /** Hooks that report nothing, and that a check of this kind needs on a tree with these files. */
  helpers?(kind: Check["kind"], files: readonly string[]): BuiltInTool[];
  names?: MoreNames;
  /** The names of a manifest and of the lockfiles that are made from it. */
  lockfiles?: readonly [manifest: RegExp, lockfile: RegExp][];
  patterns?: Patterns;
  detection?: DetectionHints;
  scripts?: ScriptHints;
  checkout?: CheckoutHints;
  code?: CodeHints;
  imports?: ImportHints;
  syntax?: Language;
}
