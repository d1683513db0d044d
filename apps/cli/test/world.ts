// Drives the built CLI on a throwaway repository, with a scripted agent.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { type Files, ScratchRepo, scratchDir } from "../../../testing/scratch";
import { Script } from "../../../testing/script";
import { STORE } from "../../../testing/store";

export const CLI = fileURLToPath(new URL("../dist/pawl.js", import.meta.url));

export class World {
  readonly root = scratchDir();
  readonly script = new Script();
  readonly repo: ScratchRepo;
  readonly env: Record<string, string | undefined> = {
    ...process.env,
    NO_COLOR: "1",
    XDG_STATE_HOME: path.join(this.root, "state"),
  };

  /** `config` is added to a working one; `null` writes none. */
  constructor(config: object | null = {}, files: Files = STORE) {
    const configFile = config && { "pawl.yaml": JSON.stringify({ ...this.script.config, ...config }) };
    this.repo = new ScratchRepo({ ...configFile, ...files }, path.join(this.root, "repo"));
  }

  /** Writes a file beside the repository. */
  file(name: string, content: string | Buffer | object): string {
    const file = path.join(this.root, name);
    fs.writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return file;
  }

  start(args: string[], input?: string) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.repo.dir, env: this.env });
    onTestFinished(() => void child.kill("SIGTERM"));
    child.stdin.on("error", () => {}).end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const done = new Promise<number | null>((resolve) => child.on("close", resolve)).then((code) => ({
      code,
      ...output,
      get json() {
        return JSON.parse(output.stdout);
      },
    }));
    return { child, output, done };
  }

  text(...args: string[]) {
    return this.start(args).done;
  }

  pawl(...args: string[]) {
    return this.text(...args, "--json");
  }

  /** The arguments that run these chunks under the slug `feature`. */
  runArgs(chunks: object[], ...flags: string[]): string[] {
    return ["run", "Add the feature", "--slug", "feature", "--plan", this.file("plan.json", { chunks }), ...flags];
  }

  run(chunks: object[], ...flags: string[]) {
    return this.pawl(...this.runArgs(chunks, ...flags));
  }
}
