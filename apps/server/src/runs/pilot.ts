import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as runtime from "@pawl/runtime";
import type { AnswerRequest, ResumeRequest, StartRequest } from "../api/requests";
import { Refusal } from "../refusal";
import type { Shelf } from "./shelf";

const POLL_MS = 50;
const RELEASE_PATIENCE_MS = 60_000;

export interface PilotOptions {
  /** A config file for new runs, in place of pawl.yaml. */
  config?: string;
  /** Something that whoever runs the server should know. */
  onNotice?: (text: string) => void;
}

/** Starts and steers runs for clients that do not wait for their end. The runs are driven in this process. */
export class Pilot {
  readonly #shelf: Shelf;
  readonly #options: PilotOptions;
  readonly #stopping = new AbortController();
  readonly #driving = new Set<Promise<void>>();

  constructor(shelf: Shelf, options: PilotOptions) {
    this.#shelf = shelf;
    this.#options = options;
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Resolves to the slug once the start is in the log. */
  async start({ source_branch, ...request }: StartRequest): Promise<string> {
    if (request.slug !== undefined && this.#shelf.has(request.slug))
      throw new Refusal("conflict", `There is already a run ${request.slug}. Resume it, or choose another slug.`);
    const options = { ...request, sourceBranch: source_branch, repo: this.#shelf.root, config: this.#options.config };
    return this.#drive((observer) => runtime.run({ ...options, ...observer }));
  }

  async resume(slug: string, { reload_config, allow_test_change, ...request }: ResumeRequest): Promise<string> {
    await this.#awaitRelease(slug);
    const options = { ...request, reloadConfig: reload_config, allowTestChange: allow_test_change };
    return this.#drive((observer) => runtime.resume({ ...options, ...observer, slug, repo: this.#shelf.root }));
  }

  async cancel(slug: string): Promise<runtime.RunReport> {
    await this.#shelf.get(slug);
    return runtime.cancel({ repo: this.#shelf.root, slug });
  }

  async answer(slug: string, { question_id, text, resume }: AnswerRequest): Promise<runtime.RunReport> {
    await this.#shelf.get(slug);
    const report = await runtime.answer({ repo: this.#shelf.root, slug, question: question_id, text });
    if (!resume || report.status !== "blocked") return report;
    await this.resume(slug, {});
    return (await this.#shelf.get(slug)).reader.report();
  }

  /** Cancels the runs that this process drives, and waits until their work is on branches. */
  async close(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#driving);
  }

  /** A run shows as stopped a moment before its process has cleaned up and let go of it. */
  async #awaitRelease(slug: string): Promise<void> {
    const deadline = Date.now() + RELEASE_PATIENCE_MS;
    while (true) {
      const { reader } = await this.#shelf.get(slug);
      const { status } = reader.report();
      if (status === "merged") throw new Refusal("conflict", `The run ${slug} has landed, so nothing is left to do.`);
      if (!reader.isOwned()) return;
      if (status === "running" || Date.now() > deadline)
        throw new Refusal("conflict", `The run ${slug} is running. Follow it, or cancel it first.`);
      await sleep(POLL_MS);
    }
  }

  #drive(work: (observer: runtime.Observer) => Promise<runtime.RunReport>): Promise<string> {
    const { signal } = this.#stopping;
    if (signal.aborted) throw new Refusal("stopping", "The server is stopping. Start it again.");
    const { onNotice } = this.#options;
    return new Promise((resolve, reject) => {
      let slug: string | undefined;
      const onEvent: runtime.Observer["onEvent"] = (_, report) => {
        slug ??= report().slug;
        resolve(slug);
      };
      const driving = work({ signal, onEvent, onNotice })
        .then((report) => {
          onNotice?.(`${report.slug}: ${report.status}.${report.next ? ` Next: ${report.next}` : ""}`);
          resolve(report.slug);
        }, reject)
        .finally(() => this.#driving.delete(driving));
      this.#driving.add(driving);
    });
  }
}
