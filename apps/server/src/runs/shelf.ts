import fs from "node:fs";
import { faultOf, type RunReader, type RunReport, type Runs } from "@pawl/runtime/internal";
import { Refusal } from "../refusal";
import { Timeline } from "./timeline";

export interface OpenRun {
  reader: RunReader;
  timeline: Timeline;
}

export interface RunList {
  runs: RunReport[];
  unreadable?: { slug: string; message: string }[];
}

/** Tells a log from a later one of the same name, since `pawl gc --force` frees a slug. */
export function identityOf(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.birthtimeMs}`;
}

/** Keeps each run that was asked for, so that any number of clients share one reading of its log. */
export class Shelf {
  readonly #runs: Runs;
  readonly #opened = new Map<string, Promise<OpenRun & { identity: string | undefined }>>();

  constructor(runs: Runs) {
    this.#runs = runs;
  }

  get root(): string {
    return this.#runs.root;
  }

  has(slug: string): boolean {
    return this.#runs.slugs().includes(slug);
  }

  /** The run as its log now stands. A slug is only ever compared with the folders' names, so it is never a path. */
  async get(slug: string): Promise<OpenRun> {
    if (this.has(slug)) return this.#current(slug);
    this.#opened.delete(slug);
    throw new Refusal("not_found", `There is no run ${slug} in this repository.`);
  }

  /** Every run, oldest first. A log that cannot be read hides no other. */
  async list(): Promise<RunList> {
    const list: Required<RunList> = { runs: [], unreadable: [] };
    const slugs = new Set(this.#runs.slugs());
    for (const slug of this.#opened.keys()) if (!slugs.has(slug)) this.#opened.delete(slug);
    for (const slug of slugs) {
      try {
        list.runs.push((await this.#current(slug)).reader.report());
      } catch (error) {
        list.unreadable.push({ slug, message: faultOf(error).message });
      }
    }
    list.runs.sort((one, other) => one.started_at.localeCompare(other.started_at));
    return list.unreadable.length > 0 ? list : { runs: list.runs };
  }

  async #current(slug: string): Promise<OpenRun> {
    const opening = this.#opened.get(slug) ?? this.#open(slug);
    this.#opened.set(slug, opening);
    const forget = (): unknown => this.#opened.get(slug) === opening && this.#opened.delete(slug);
    try {
      const run = await opening;
      if (run.identity === identityOf(run.reader.logFile)) return await run.reader.refresh().then(() => run);
    } catch (error) {
      forget();
      throw error;
    }
    forget();
    return this.#current(slug);
  }

  async #open(slug: string): Promise<OpenRun & { identity: string | undefined }> {
    const timeline = new Timeline();
    const reader = await this.#runs.open(slug, (record) => timeline.add(record));
    return { reader, timeline, identity: identityOf(reader.logFile) };
  }
}
