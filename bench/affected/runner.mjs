// Times the plain test command and the runner's own selection, in one installed clone with warm caches and no Pawl.
// An untimed whole run on the oldest parent fills the caches, and the plain command is timed once, there.
import { countTests } from "../applications/count.mjs";
import { checkOut, commitChain, entry, install, job, note, rowsOf, shell } from "./job.mjs";
import { ownSelection, restoreRecords, saveRecords, warmingFlags } from "./own-selection.mjs";

function run(flags, label) {
  const { output, ...result } = shell(`${entry.test} ${flags}`, `logs/${label}.log`);
  const { passed, failed } = countTests(output);
  return { ...result, ran: passed + failed, failed };
}

function timeCommits(chain) {
  for (const [at, head] of chain.slice(1).entries()) {
    const commit = head.slice(0, 7);
    if (rowsOf("own").some((row) => row.commit === commit)) continue;
    checkOut(head);
    restoreRecords(chain[at]);
    const result = run(ownSelection(chain[at]), commit);
    saveRecords(head);
    note("own", { commit, ...result });
  }
}

const chain = commitChain();
if (rowsOf("warm").length === 0) {
  install(chain[0]);
  const result = run(warmingFlags(), "warm");
  if (result.ran === 0) throw new Error(`The test command ran no test: see ${job.dir}/logs/warm.log`);
  saveRecords(chain[0]);
  note("warm", result);
}
if (job.mode === "runner") {
  if (rowsOf("plain").length === 0) {
    checkOut(chain[0]);
    note("plain", run("", "plain"));
  }
  timeCommits(chain);
}
