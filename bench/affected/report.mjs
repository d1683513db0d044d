// Prints the figures of the rows that run.mjs wrote, for each repository and for all.
import fs from "node:fs";

export function readRows(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Of the values that are known. Of an even count, it is the mean of the middle two. */
function median(values) {
  const sorted = values.filter(Number.isFinite).toSorted((one, other) => one - other);
  if (sorted.length === 0) return undefined;
  return Number(((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2).toFixed(2));
}

/** Each ratio is taken for one commit, and the median after that. */
function ofCommits(rows) {
  const mid = (value) => median(rows.map(value));
  return {
    commits: rows.length,
    "plain s": mid(({ plain }) => plain?.wall),
    "Pawl s": mid(({ wall }) => wall),
    "own s": mid(({ own }) => own?.wall),
    "Pawl/plain": mid(({ wall, plain }) => wall / plain?.wall),
    "in CPU": mid(({ cpu, plain }) => cpu / plain?.cpu),
    "own/plain": mid(({ own, plain }) => own?.wall / plain?.wall),
    "Pawl/own": mid(({ wall, own }) => wall / own?.wall),
    "Pawl's share": mid(({ ran, reused }) => ran / (ran + reused)),
    "own share": mid(({ own, plain }) => Math.min(1, own?.ran / plain?.ran)),
  };
}

function ofSeeds(rows, side) {
  const regressions = rows.filter((row) => row.failures > 0 && row[side]);
  const count = (fits) => regressions.filter((row) => fits(row[side], row.kind === "data")).length;
  return {
    seeds: rows.length,
    regressions: regressions.length,
    "in data": count((_, isData) => isData),
    "tests left out": count(({ reused }) => reused > 0),
    "of those, data": count(({ reused }, isData) => reused > 0 && isData),
    "missed a test": count(({ missed }) => missed.length > 0),
    "saw no failure": count(({ noticed }) => !noticed),
    passed: count(({ passed }) => passed),
  };
}

function table(title, rows, figures) {
  if (rows.length === 0) return;
  const names = [...new Set(rows.map(({ name }) => name))];
  const each = names.map((name) => [name, figures(rows.filter((row) => row.name === name))]);
  console.log(title);
  console.table({ ...Object.fromEntries(each), all: figures(rows) });
}

export function report(files) {
  const rows = files.flatMap(readRows);
  const ofMode = (mode) => rows.filter((row) => row.mode === mode);
  const commits = ofMode("commit").map((row) => ({
    ...row,
    plain: ofMode("plain").find(({ name }) => name === row.name),
    own: ofMode("own").find(({ name, commit }) => name === row.name && commit === row.commit),
  }));
  for (const { name, commit, wall, ran, reused, own, reasons = [] } of commits) {
    const runner = own ? `; the runner's own ${own.wall} s, ${own.ran} tests` : "";
    console.log(
      `${name} ${commit}: ${wall} s, ${ran} of ${ran + reused} tests${runner}. ${reasons[0]?.slice(0, 100) ?? ""}`,
    );
  }
  table("Medians over commits. `own` is the runner's own selection.", commits, ofCommits);

  const seeds = ofMode("seed");
  const compared = new Set(seeds.filter(({ own }) => own).map(({ name }) => name));
  const ofBoth = seeds.filter(({ name }) => compared.has(name));
  table("Seeded regressions, by Pawl", seeds, (some) => ofSeeds(some, "pawl"));
  table("By the runner's own selection", ofBoth, (some) => ofSeeds(some, "own"));
  for (const { name, label, file, pawl } of seeds.filter((row) => row.pawl?.missed.length > 0))
    console.log(
      `Pawl missed ${pawl.missed.length} in ${name}, ${label} (${file}), as ${pawl.missed[0]}: ${pawl.verdict}`,
    );
}
