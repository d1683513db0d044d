import type { Rule } from "./rules";

const ALWAYS = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|tty.*|ptmx|dtracehelper|stdout|stderr|fd/.*)$"))',
];

/** The arguments that go between `sandbox-exec` and the command. Paths go as parameters, so none needs quoting. */
export function seatbeltArguments(rules: Rule[]): string[] {
  const lines = rules.map(
    (rule, index) =>
      `(${rule.access === "writable" ? "allow" : "deny"} file-read* file-write* (subpath (param "P${index}")))`,
  );
  return [...rules.flatMap((rule, index) => ["-D", `P${index}=${rule.path}`]), "-p", [...ALWAYS, ...lines].join("\n")];
}
