// A tiny project whose "suite" is a shell script, so that a whole run takes little time. Each file in spec/ is one
// test: a shell condition on the files in src/.
const SUITE = `n=0
for spec in spec/*; do
  n=$((n + 1))
  if sh "$spec"; then result=ok; else result="not ok"; fi
  echo "$result $n - $(basename "$spec")" >> "$PAWL_REPORT"
done
echo "1..$n" >> "$PAWL_REPORT"
[ -z "$SUITE_RUNS" ] || printf x >> "$SUITE_RUNS"
`;

export const STORE_CHECKS = { test: { run: "sh suite.sh", format: "tap" } };

/** A source file and the test that holds it to its value. */
export function part(name: string, value = "good"): Record<string, string> {
  return { [`src/${name}`]: `${value}\n`, [`spec/${name}`]: `grep -qx ${value} src/${name}\n` };
}

export const STORE = {
  "suite.sh": SUITE,
  "README.md": "# Store\n",
  ".gitignore": "node_modules\n.env\n",
  ...part("price"),
  ...part("stock"),
};

/** Fails the test `price`. */
export const BREAK_PRICE = { "src/price": "broken\n" };
export const MEND_PRICE = { "src/price": "good\n" };

export function chunk(id: string, extra: object = {}): object {
  return { id, title: `Add ${id}`, brief: `Write ${id}.`, files_touched: ["src/**", "spec/**", "README.md"], ...extra };
}
