// Ten times the usual size, beside the usual size.
import { chain, chunk, Project } from "./project.mjs";

async function tenfold(size, measure) {
  const [usual, large] = [await measure(size / 10), await measure(size)];
  return `${(large.seconds / usual.seconds).toFixed(1)} times (${large.seconds.toFixed(1)} s beside ${usual.seconds.toFixed(1)} s), ${large.megabytes} MB`;
}

export default {
  /** Ten chains side by side. */
  chunks: () =>
    tenfold(500, (count) =>
      new Project().run(
        Array.from({ length: count }, (_, index) => chunk(`c${index}`, index >= 10 ? [`c${index - 10}`] : [])),
      ),
    ),

  tests: () =>
    tenfold(100_000, (count) => {
      const run = `(echo 1..${count}; seq ${count} | sed 's/.*/ok & - case &/') > "$PAWL_REPORT"`;
      const project = new Project({ checks: { test: { run, format: "tap" } } });
      project.branch("change", { added: "x" });
      return project.pawl(["check", "--base", "main", "--head", "change"]);
    }),

  events: () =>
    tenfold(1_000_000, async (count) => {
      // Loaded here, so that the other benchmarks need only the CLI's build.
      const { runEventSchema } = await import("../../packages/core/dist/index.js");
      const { EventLog } = await import("../../packages/events/dist/index.js");
      const project = new Project();
      project.run(chain(1));
      const log = await EventLog.open({ file: project.logFile, schema: runEventSchema });
      const thousand = Array(1000).fill({ type: "usage_reported", call: 1, input_tokens: 1, output_tokens: 1 });
      for (let written = 0; written < count; written += 1000) await log.transact(() => thousand);
      return project.pawl(["status", "bench"]);
    }),

  /** Importing a backlog, picking from it and listing it. */
  batches: () =>
    tenfold(2000, (count) => {
      const project = new Project();
      const rows = Array.from(
        { length: count },
        (_, index) => `b${index},Batch ${index},Build ${index},${index > 0 ? `b${index - 1}` : ""}\n`,
      );
      const commands = [
        ["import", project.file("backlog.csv", `id,title,intent,deps\n${rows.join("")}`)],
        ["next"],
        ["list"],
      ];
      const results = commands.map((args) => project.pawl(["batch", ...args]));
      return {
        seconds: results.reduce((sum, { seconds }) => sum + seconds, 0),
        megabytes: Math.max(...results.map(({ megabytes }) => megabytes)),
      };
    }),
};
