const TEST_FILE = [
  /(?:^|\/)(?:__tests__|tests?|specs?|testing|e2e|cypress|integration[_-]?tests?|[^/]*\.tests?)\/[^/]/i,
  /(?:^|[/._-])(?:tests?|spec|cy|e2e)[._-][^/]*$/i,
  /(?:Tests?|Spec|IT)\.\w+$/,
  // These keep their tests beside the code.
  /\.(?:rs|zig)$/,
];

export function isTestFile(path: string): boolean {
  return !path.endsWith("/") && TEST_FILE.some((pattern) => pattern.test(path));
}
