import fs from "node:fs";
import path from "node:path";
import type { AgentResult } from "@pawl/harness";
import { z } from "zod";

export type CallResult = Omit<AgentResult, "transcript">;

const storedSchema = z.object({
  version: z.literal(1),
  result: z.looseObject({ ended: z.enum(["finished", "failed", "timeout"]), text: z.string() }),
});

/** The results of agent calls, saved the moment that they end, so that a crash never has one paid for twice. */
export class FinishedCalls {
  readonly #dir: string;

  constructor(runDir: string) {
    this.#dir = path.join(runDir, "calls");
  }

  #fileOf(key: string): string {
    return path.join(this.#dir, `${encodeURIComponent(key)}.json`);
  }

  get(key: string): CallResult | undefined {
    const file = this.#fileOf(key);
    return fs.existsSync(file) ? storedSchema.parse(JSON.parse(fs.readFileSync(file, "utf8"))).result : undefined;
  }

  clear(): void {
    fs.rmSync(this.#dir, { recursive: true, force: true });
  }

  save(key: string, result: CallResult): void {
    const file = this.#fileOf(key);
    fs.mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    fs.writeFileSync(`${file}.part`, JSON.stringify({ version: 1, result }), { mode: 0o600, flush: true });
    fs.renameSync(`${file}.part`, file);
  }
}
