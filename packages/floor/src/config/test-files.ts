import path from "node:path";

const CODE = /\.([cm]?[jt]sx?|coffee|py|go|rs|java|kt|scala|groovy|rb|php|cs|swift|exs?|c|cc|cpp|sh|bats|dart|lua|t)$/;
const NAMED_AS_TEST = /([._-](test|spec)|(^|\/)test([_-][^/]*)?|[a-z\d](Tests?|Spec))\.\w+$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?)\//;
const NOT_THE_PROJECT =
  /(^|\/)(node_modules|vendor|third_party|testdata|(__)?fixtures?(__)?|examples?|templates?|\.[^/]+)\//;

/** Whether the file lies outside the folders that hold samples and other people's code. */
export function isProjectFile(file: string): boolean {
  return !NOT_THE_PROJECT.test(file);
}

/** The files under `dir`, named from there. */
export function filesUnder(dir: string, files: readonly string[]): readonly string[] {
  if (dir === ".") return files;
  return files.filter((file) => file.startsWith(`${dir}/`)).map((file) => file.slice(dir.length + 1));
}

/** Whether the name alone says that the file holds tests. */
export function isNamedAsTest(file: string): boolean {
  return CODE.test(file) && NAMED_AS_TEST.test(file) && isProjectFile(file);
}

/** Whether the file may hold tests, by its name or its folder. */
export function mayHoldTests(file: string): boolean {
  if (["__init__.py", "conftest.py"].includes(path.posix.basename(file))) return false;
  return isNamedAsTest(file) || (CODE.test(file) && TEST_FOLDER.test(file) && isProjectFile(file));
}
