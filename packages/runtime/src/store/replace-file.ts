import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** Replaces a file in one step, so that a reader or a crash finds the old content or the new. A link is followed. */
export function replaceFile(file: string, content: string | Buffer, newMode = 0o600): void {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  const target = old ? fs.realpathSync(file) : file;
  const draft = `${target}.${randomUUID()}.tmp`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, content, { mode: newMode });
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
