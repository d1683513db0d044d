import { isPlainFile } from "@pawl/git";
import type { DraftFinding } from "../contract/rule";
import { newMarkerLine } from "../rules/conflict-markers";
import type { OpenChange, Outcome } from "./case";

const FILES_PER_READ = 100;

/** A conflict that no one resolved blocks, even in a file that no check reads. */
export async function judgeConflicts({ repo, request, changes }: OpenChange): Promise<Outcome> {
  const unmerged = new Set(request.unmergedFiles);
  const findings = [...unmerged].map(
    (file): DraftFinding => ({
      rule: "checks",
      severity: "block",
      file,
      message: "A merge has left this file in conflict. Resolve it and `git add` it, or abort the merge.",
    }),
  );
  const written = changes.filter(
    ({ path, before, after }) => after && isPlainFile(after) && after.id !== before?.id && !unmerged.has(path),
  );
  for (let at = 0; at < written.length; at += FILES_PER_READ) {
    const batch = written.slice(at, at + FILES_PER_READ);
    const blobs = await repo.readBlobs(batch.map(({ after }) => after?.id ?? ""));
    for (const [index, { path: file, before }] of batch.entries()) {
      const content = blobs[index];
      if (!content || newMarkerLine(content) === undefined) continue;
      const line = newMarkerLine(content, before && (await repo.readBlobs([before.id]))[0]);
      const message = "This change adds conflict markers. Resolve the conflict, and take the markers out.";
      if (line !== undefined) findings.push({ rule: "checks", severity: "block", file, line, message });
    }
  }
  return { findings };
}
