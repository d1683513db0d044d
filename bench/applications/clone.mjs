// Throwaway clones, and the edits that an entry describes.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { write } from "./machine.mjs";

export function git(repo, ...args) {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const options = { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 };
  return execFileSync("git", ["-C", repo, ...identity, ...args], options).trim();
}

export function freshClone(source, repo) {
  fs.rmSync(repo, { recursive: true, force: true });
  fs.mkdirSync(repo, { recursive: true });
  git(repo, "clone", "--quiet", source, ".");
}

/** What each file holds after the edits. */
export function editedFiles(repo, edits) {
  const files = new Map();
  for (const { file, find, replace, append, text } of [edits].flat()) {
    const old = () => files.get(file) ?? fs.readFileSync(path.join(repo, file), "utf8");
    if (find !== undefined && old().split(find).length !== 2)
      throw new Error(`${file} must hold this text exactly once: ${find}`);
    files.set(file, text ?? (find === undefined ? old() + append : old().replace(find, () => replace)));
  }
  return files;
}

export function applyEdits(repo, edits) {
  for (const [file, text] of editedFiles(repo, edits)) write(path.join(repo, file), text);
}

export function withEdits(repo, edits, action) {
  const created = [...editedFiles(repo, edits).keys()].filter((file) => !fs.existsSync(path.join(repo, file)));
  applyEdits(repo, edits);
  try {
    return action();
  } finally {
    for (const file of created) fs.rmSync(path.join(repo, file));
    git(repo, "checkout", "--quiet", "--", ".");
  }
}
