// What Pawl adds to the time of agents, tests and git.
import { execFileSync } from "node:child_process";
import { profileOf } from "./profile.mjs";
import { CLI, chain, chunk, median, Project, ratio, timed } from "./project.mjs";

const NODE_SUITE = {
  "package.json": '{"type": "module"}',
  "test/one.test.js":
    'import assert from "node:assert";\nimport { test } from "node:test";\n\ntest("adds", () => assert.equal(1 + Number("1"), 2));\n',
};

// A worktree for the coder, its commit, a worktree for the merge, the check, and the branch's move.
const GIT_STEPS = `git worktree add -q -b "chunk$n" ../coder feature
(cd ../coder; sh -c "echo x > $n.txt"; git add -A; git commit -qm chunk)
git worktree add -q --detach ../gate feature
(cd ../gate; git merge -q --no-ff -m merge "chunk$n"; sh -c true; git branch -f feature HEAD)
git worktree remove ../coder; git worktree remove ../gate; git branch -qD "chunk$n"`;

function timeBetween(records, chunkId, from, to) {
  const start = records.find(({ type, payload }) => type === from && payload.chunk === chunkId);
  const end = records.find(({ type, payload }) => type === to && payload.effect === start.payload.effect);
  return (Date.parse(end.time) - Date.parse(start.time)) / 1000;
}

/** The sides take turns, so that a machine whose speed drifts slows both. */
function medianOfPairs(count, measurePair) {
  const pairs = Array.from({ length: count }, measurePair);
  return ratio(...[0, 1].map((side) => median(pairs.map((pair) => pair[side]))));
}

/** Four chunks of `seconds` each in a chain, beside one that takes as long as all four. */
function skewedGraph(seconds) {
  const coder = `if [ "$PAWL_CHUNK" = long ]; then sleep ${4 * seconds}; else sleep ${seconds}; fi; echo "export const one = 1;" > $PAWL_CHUNK.js`;
  const project = new Project({ coder, files: NODE_SUITE, checks: { test: "node --test" } });
  const run = project.run([...chain(4), chunk("long")], "--concurrency", "2");
  const commands = [
    ["coder", coder],
    ["test", "node --test"],
  ];
  if (process.env.BENCH_PROFILE) console.log(profileOf(project.processes(), commands, project.records()));
  return ratio(run.seconds, 4 * seconds);
}

export default {
  graph: () => skewedGraph(10),

  "graph-quick": () => skewedGraph(3),

  chunk() {
    const [few, many] = [5, 25];
    const perChunk = (measure) => (measure(many) - measure(few)) / (many - few);
    const script = (count) => {
      const project = new Project();
      return timed(() => project.sh(`git branch feature; for n in $(seq ${count}); do ${GIT_STEPS}; done`));
    };
    const pawl = (count) => new Project().run(chain(count)).seconds;
    return medianOfPairs(7, () => [perChunk(pawl), perChunk(script)]);
  },

  /** 50,000 files, and a `setup` that takes 10 s and installs 5,000 more. */
  checkout() {
    const files = Object.fromEntries(
      Array.from({ length: 50_000 }, (_, index) => [`src/${index % 500}/${index}.txt`, `${index}\n`]),
    );
    const setup = "sleep 10; mkdir node_modules; cd node_modules; seq 5000 | xargs touch";
    const project = new Project({ files: { ...files, ".gitignore": "node_modules\n" }, setup });
    project.run(chain(3));
    const fresh = timed(() => project.sh(`git worktree add -q --detach ../fresh; cd ../fresh; ${setup}`));
    return ratio(timeBetween(project.records(), "c2", "coder_started", "call_started"), fresh);
  },

  help() {
    const time = (...args) => timed(() => execFileSync(process.execPath, args, { env: {} }));
    return medianOfPairs(31, () => [time(CLI, "--help"), time("-e", "0")]);
  },
};
