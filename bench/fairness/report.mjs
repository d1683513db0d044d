// The figures of the fairness benchmark, as Markdown.

// A block with any other label, or with none, counts against the floor, even where the commit really broke something.
const COUNTED_APART = ["expectation_changed", "runner_moved"];
const FINDING_IS_TRUE = ["fails_its_tests", "test_weakened", "empty_test", "new_lint"];

const share = (part, whole) => `${part} of ${whole} (${whole ? ((100 * part) / whole).toFixed(1) : "0.0"}%)`;
const count = (results, test) => results.filter(test).length;
const isBlocked = ({ verdict }) => verdict.passed !== true;

function row(title, results) {
  const apart = results.filter((result) => isBlocked(result) && COUNTED_APART.includes(result.label?.kind));
  const rest = results.filter((result) => !apart.includes(result));
  const code = rest.filter((result) => result.touches_code);
  const cells = [
    title,
    results.length,
    count(results, ({ verdict }) => verdict.tests?.head.passed > 0),
    `${apart.length} (${count(apart, (result) => result.passes_once_allowed)})`,
    share(count(rest, isBlocked), rest.length),
    share(count(code, isBlocked), code.length),
    share(
      count(rest, (result) => isBlocked(result) && !FINDING_IS_TRUE.includes(result.label?.kind)),
      rest.length,
    ),
    count(rest, (result) => !isBlocked(result) && result.verdict.findings.length > 0),
  ];
  return `| ${cells.join(" | ")} |`;
}

function blockLine({ name, commit, label, verdict, passes_once_allowed }) {
  const { rule, message } = verdict.error ?? verdict.findings[0];
  const why = label ? `${label.kind}: ${label.note}` : `unlabelled: ${rule ?? "error"}: ${message.split("\n")[0]}`;
  return `- ${name} ${commit.slice(0, 7)}, ${why}${passes_once_allowed ? " Passes once allowed." : ""}`;
}

export function report(judged, labels) {
  const results = judged.map((result) => ({
    ...result,
    label: labels.find(({ name, commit }) => name === result.name && result.commit.startsWith(commit)),
  }));
  const rowsBy = (key) =>
    [...new Set(results.map((result) => result[key]))].map((value) =>
      row(
        value,
        results.filter((result) => result[key] === value),
      ),
    );
  return [
    "| Set | Commits | With passing tests | Counted apart (pass once allowed) | Blocked, of the rest | Of those that touch code | Blocked falsely | Warned |",
    "|---|---|---|---|---|---|---|---|",
    ...rowsBy("name"),
    ...rowsBy("half"),
    "",
    ...results.filter(isBlocked).map(blockLine),
  ].join("\n");
}
