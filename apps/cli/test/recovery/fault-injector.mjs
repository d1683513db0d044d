// Loaded into the CLI with --import. FAULT is `after:N`, `before:N` or `full:N`: kill the process just after the Nth
// effect is logged as started, kill it just before the Nth result is logged, or fail every write from there on.
import fs from "node:fs/promises";

const [when, ordinal] = process.env.FAULT.split(":");
const pattern = when === "after" ? /"type":"(?!run_|call_)\w+_started"/ : /"type":"\w+_finished"/;
delete process.env.NODE_OPTIONS;

const probe = await fs.open(process.execPath);
const handles = Object.getPrototypeOf(probe);
await probe.close();

const { appendFile } = handles;
let seen = 0;
handles.appendFile = async function (text) {
  if (pattern.test(text)) seen++;
  if (seen < Number(ordinal)) return appendFile.call(this, text);
  if (when === "full") {
    await appendFile.call(this, text.slice(0, 20));
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  }
  if (when === "after") await appendFile.call(this, text);
  process.kill(process.pid, "SIGKILL");
};
