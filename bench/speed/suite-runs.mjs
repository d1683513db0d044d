// How often the suite runs.
import { chain, Project } from "./project.mjs";

const SUITE =
  'printf x >> "$SUITE_RUNS"; printf "1..2\\nok 1 - starts\\n%s 2 - holds\\n" "$([ -e broken ] && echo not ok || echo ok)" > "$PAWL_REPORT"';

const counting = () => new Project({ checks: { test: { run: SUITE, format: "tap" } } });

function landSixteen(badIndex) {
  const project = counting();
  const names = Array.from({ length: 16 }, (_, index) => `b${index}`);
  for (const [index, name] of names.entries()) project.branch(name, { [index === badIndex ? "broken" : name]: "x" });
  return project.pawl(["land", ...names], badIndex === undefined ? 0 : 1).suiteRuns;
}

export default {
  chain: () => `${counting().run(chain(10)).suiteRuns} suite runs for 10 chunks`,

  sixteen: () => `${landSixteen()} suite runs; with one bad, ${Math.max(...[0, 6, 15].map(landSixteen))} at most`,

  recheck() {
    const project = counting();
    project.branch("change", { added: "x" });
    const [first, second] = [1, 2].map(() => project.pawl(["check", "--base", "main", "--head", "change"]));
    return `${first.suiteRuns} suite runs, then ${second.suiteRuns}`;
  },
};
