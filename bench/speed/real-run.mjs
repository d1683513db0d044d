// `pawl run` with a scripted coder, beside the commands that it runs, on a real repository.
//
// BENCH_CLONE   A clone with its dependencies installed. The runs land in a copy of it.
// BENCH_FILE    The source file to edit, or git pathspecs, parted by spaces, from which ten are drawn.
// BENCH_TEST    A test file. The new ones are put beside it, and written like it.
// BENCH_CONFIG  Optional: keys of pawl.yaml, as JSON. The rest is detected.
// BENCH_FORMAT  Optional: a formatter, which the coder runs on its two files.
// BENCH_REPEATS Optional: how many runs of one chunk follow the first.
// BENCH_SEED    Optional: for the draw.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { busySeconds, NOTE_PROCESSES, named, profileOf } from "./profile.mjs";
import { CLI, chain, chunk, median, Project, ratio, timed } from "./project.mjs";
import { scriptedChange } from "./scripted-change.mjs";

const {
  BENCH_CLONE,
  BENCH_FILE,
  BENCH_TEST,
  BENCH_CONFIG = "{}",
  BENCH_FORMAT,
  BENCH_SEED = "1",
  BENCH_REPEATS = "3",
} = process.env;
const NEEDS_CLONE = "left out, since it needs BENCH_CLONE, BENCH_FILE and BENCH_TEST";
const hasClone = Boolean(BENCH_CLONE && BENCH_FILE && BENCH_TEST);

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

class Copy {
  constructor() {
    this.project = new Project();
    const { home } = this.project;
    this.dir = path.join(home, "copy");
    this.changes = path.join(home, "changes");
    fs.mkdirSync(this.changes);
    execFileSync("git", [
      "clone",
      "--quiet",
      "-c",
      "user.name=Bench",
      "-c",
      "user.email=bench@example.com",
      BENCH_CLONE,
      this.dir,
    ]);
    this.env = { ...process.env, XDG_STATE_HOME: home, PROCESSES_FILE: path.join(home, "processes.json") };
    const agents = { default: { harness: "command", run: `sh ${quoted(this.changes)}/$PAWL_CHUNK.sh` } };
    const config = { review: false, readable: [this.changes], agents, ...JSON.parse(BENCH_CONFIG) };
    this.config = this.project.file("pawl.yaml", JSON.stringify(config));
    const { setup, checks } = this.pawl("check", "--base", "HEAD", "--dry-run");
    this.checks = checks;
    this.commands = [
      ["coder", agents.default.run],
      // The longest first, since one command may be a part of another.
      ...[...(setup ? [["setup", setup]] : []), ...checks.map(({ name, run }) => [name, run])].sort(
        ([, one], [, other]) => other.length - one.length,
      ),
    ];
  }

  pawl(...args) {
    const words = ["--import", NOTE_PROCESSES, CLI, ...args, "--config", this.config, "--json"];
    const options = { cwd: this.dir, env: this.env, encoding: "utf8", maxBuffer: 2 ** 30 };
    const { status, stdout, stderr } = spawnSync(process.execPath, words, options);
    if (status !== 0) throw new Error(`pawl ${args[0]} exited with ${status}:\n${stderr.slice(-4000)}`);
    return JSON.parse(stdout);
  }

  /** The time of the checks of these kinds in the installed clone, with no Pawl. */
  plain(kinds) {
    const env = { ...process.env, CI: "true", ...JSON.parse(BENCH_CONFIG).env };
    return timed(() => {
      for (const { run, cwd } of this.checks.filter(({ kind }) => kinds.includes(kind)))
        spawnSync("sh", ["-c", run], { cwd: path.join(BENCH_CLONE, cwd), env, stdio: "ignore" });
    });
  }

  /** `planned` with the files of its change, for which the coder gets a script. */
  scripted(planned, source, hasProof) {
    const { id } = planned;
    const { added, testFile, title, test } = scriptedChange(this.dir, {
      name: `twice${id}`,
      source,
      sample: BENCH_TEST,
    });
    const answer = { summary: "Added a function.", ...(hasProof && { proofs: [{ id: `VT-${id}`, test: title }] }) };
    const script = [
      "set -e",
      `printf %s ${quoted(added)} >> ${quoted(source)}`,
      `printf %s ${quoted(test)} > ${quoted(testFile)}`,
      BENCH_FORMAT ? `${BENCH_FORMAT} ${quoted(source)} ${quoted(testFile)}` : "",
      `printf %s ${quoted(JSON.stringify(answer))} > "$PAWL_OUTPUT"`,
    ];
    fs.writeFileSync(path.join(this.changes, `${id}.sh`), script.join("\n"));
    const verification_targets = hasProof ? [{ id: `VT-${id}`, file: testFile, requirement_ids: [`AC-${id}`] }] : [];
    return { ...planned, files_touched: [source, testFile], verification_targets };
  }

  run(slug, chunks) {
    const requirements = chunks.flatMap(({ verification_targets }) =>
      verification_targets.map(({ requirement_ids: [id] }) => ({ id, text: "It doubles a count." })),
    );
    const plan = this.project.file("plan.json", JSON.stringify({ chunks, requirements }));
    this.pawl("run", "Double a count", "--slug", slug, "--plan", plan);
    const noted = JSON.parse(fs.readFileSync(this.env.PROCESSES_FILE, "utf8"));
    const log = fs.readFileSync(path.join(this.dir, ".git/pawl/runs", slug, "events.jsonl"), "utf8");
    const records = log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    if (process.env.BENCH_PROFILE) console.log(profileOf(noted, this.commands, records));
    const processes = named(noted, this.commands);
    const secondsOf = (names) => busySeconds(processes.filter(({ name }) => names.includes(name)));
    return { seconds: noted.seconds - secondsOf(["coder"]), secondsOf, records };
  }

  /** The tests in the results that Pawl has cached. It caches none of a probe, or of a run in which no test passed. */
  testsRun() {
    return fs
      .readdirSync(path.join(this.project.home, "pawl"), { recursive: true })
      .filter((file) => /observations-v\d+\/.*(?<!-patched)\.json$/.test(file))
      .flatMap((file) => JSON.parse(fs.readFileSync(path.join(this.project.home, "pawl", file), "utf8")).tests)
      .filter(({ subtest }) => !subtest).length;
  }
}

/** Ten files of the pathspec, in an order that the seed decides. With fewer, some come twice. */
function drawnFiles(dir) {
  const rank = (file) => createHash("sha256").update(`${BENCH_SEED} ${file}`).digest("hex");
  const files = execFileSync("git", ["ls-files", "-z", "--", ...BENCH_FILE.split(" ")], { cwd: dir, encoding: "utf8" })
    .split("\0")
    .filter((file) => /\.([cm]?[jt]sx?|py)$/.test(file) && !/\.(d|test|spec)\.|(^|\/)(__)?tests?(__)?[/_]/.test(file))
    .sort((one, other) => rank(one).localeCompare(rank(other)));
  if (files.length === 0) throw new Error(`BENCH_FILE names no source file of ${BENCH_CLONE}.`);
  return Array.from({ length: 10 }, (_, index) => files[index % files.length]);
}

export default {
  /** The first run in a repository, and the median of later ones, whose base the run before has tested. */
  "real-chunk"() {
    if (!hasClone) return NEEDS_CLONE;
    const copy = new Copy();
    const [source] = drawnFiles(copy.dir);
    // This fills the tools' caches.
    copy.plain(["test"]);
    const [first, ...later] = Array.from({ length: 1 + Number(BENCH_REPEATS) }, (_, index) => [
      copy.run(`bench-${index}`, [copy.scripted(chunk(`c${index}`), source, true)]).seconds,
      copy.plain(["test"]),
    ]);
    const beside = median([first, ...later].map(([, seconds]) => seconds));
    return [
      `first ${ratio(first[0], beside)}`,
      `later ${ratio(median(later.map(([seconds]) => seconds)), beside)}`,
      `the other checks take ${copy.plain(["lint", "exit"]).toFixed(1)} s`,
    ].join(", ");
  },

  /** With BENCH_PROOFS set, each chunk's test is a verification target. */
  "real-chain"() {
    if (!hasClone) return NEEDS_CLONE;
    const copy = new Copy();
    const sources = drawnFiles(copy.dir);
    const chunks = chain(10).map((one, index) => copy.scripted(one, sources[index], Boolean(process.env.BENCH_PROOFS)));
    copy.plain(["test"]);
    const { seconds, secondsOf, records } = copy.run("bench", chunks);
    const suite = copy.plain(["test"]);
    const testSeconds = secondsOf(copy.checks.filter(({ kind }) => kind === "test").map(({ name }) => name));
    const { passed, failed, skipped } = records.find(({ type }) => type === "baseline_finished").payload.tests;
    const [ran, all] = [copy.testsRun(), passed + failed + skipped];
    return [
      `test time ${ratio(testSeconds, suite)}`,
      `tests run ${(ran / all).toFixed(2)} times (${ran} beside ${all})`,
      `the whole run ${ratio(seconds, suite)}`,
    ].join(", ");
  },
};
