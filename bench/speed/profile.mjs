// Where the time of one run went, from the processes that it started and from its log.
import path from "node:path";

export const NOTE_PROCESSES = new URL("note-processes.mjs", import.meta.url).href;

/** The time in which at least one of the processes ran. */
export function busySeconds(processes) {
  let [total, reached] = [0, 0];
  for (const { began, ended } of processes.toSorted((one, other) => one.began - other.began)) {
    total += Math.max(0, ended - Math.max(began, reached));
    reached = Math.max(reached, ended);
  }
  return total;
}

/** Names each process after the first of `commands`, given as [name, text], that it runs, or else after its program. */
export function named({ processes }, commands) {
  return processes.map((one) => {
    const [name] = commands.find(([, text]) => one.words.some((word) => word.includes(text))) ?? [];
    return { ...one, name: name ?? path.basename(one.words[0]), isCommand: name !== undefined };
  });
}

function effectsOf(records, origin) {
  const at = ({ time }) => (Date.parse(time) - origin) / 1000;
  return records.flatMap((start) => {
    const [, kind] = /^(.+)_started$/.exec(start.payload.type) ?? [];
    const { effect, chunk, candidates = [] } = start.payload;
    const end = records.find(({ payload }) => payload.type === `${kind}_finished` && payload.effect === effect);
    const name = [kind, chunk ?? candidates.map((candidate) => candidate.chunk)].flat().join(" ");
    return end && effect ? { name, began: at(start), ended: at(end) } : [];
  });
}

/** A line for each effect and each command, in the order of their start. */
export function profileOf(noted, commands, records) {
  const processes = named(noted, commands);
  const run = processes.filter(({ isCommand }) => isCommand);
  const rows = [...effectsOf(records, noted.origin), ...run.map((one) => ({ ...one, name: `  ${one.name}` }))];
  const column = (seconds) => seconds.toFixed(2).padStart(8);
  return [
    "      At    Took",
    ...rows
      .toSorted((one, other) => one.began - other.began)
      .map(({ name, began, ended }) => `${column(began)}${column(ended - began)}  ${name}`),
    `${column(noted.seconds)}          the end. No command ran for ${(noted.seconds - busySeconds(run)).toFixed(2)} s.`,
  ].join("\n");
}
