// The keys of the config that concern landing and the backlog.
import { z } from "zod";

const command = z.string().trim().min(1);
const globs = z.array(z.string().min(1)).min(1);

export const lifecycleShape = {
  generated: z
    .array(z.strictObject({ paths: globs, run: command }))
    .optional()
    .describe("Files that a command makes. Where both sides of a merge changed them, it is run in place of merging."),
  notify: command.optional().describe("Runs when work lands, fails or needs you, with the news as JSON on stdin."),
  ledger: z
    .strictObject({
      parallel: z.int().min(1).max(256).optional().describe("How many batches run at once. Default: `concurrency`."),
      templates: z
        .string()
        .min(1)
        .optional()
        .describe("The folder of implement.md and fix.md. Default: .pawl/templates."),
      design: globs.optional().describe("The files whose changes are recorded as design edits. Default: design/**."),
      narrow_fix_files: z
        .int()
        .min(0)
        .optional()
        .describe("The most source files that a fix may change and skip its review. Default: 3; 0 reviews every fix."),
      sensitive: globs.optional().describe("More files whose fixes are always reviewed."),
      push_to: z.string().min(1).optional().describe("A branch of the remote for the ledger's pages."),
      repositories: z
        .record(
          z.string(),
          z.strictObject({
            path: z.string().min(1).describe("From the top of this repository."),
            pin: command.optional().describe("Makes this repository use the commit $PAWL_PIN_COMMIT of that one."),
          }),
        )
        .optional()
        .describe("Repositories that this one consumes, and that a batch may change too."),
    })
    .optional(),
  checkpoint: z
    .strictObject({
      wait: z
        .boolean()
        .optional()
        .describe("Hold the next phase until `pawl checkpoint --approve`. Default: carry on."),
      determinism: z
        .record(z.string(), command)
        .optional()
        .describe("Commands whose output and files must be the same twice."),
      screenshots: z
        .strictObject({
          run: command.describe("Writes images to the folder $PAWL_SCREENSHOTS."),
          paths: globs.optional().describe("It runs only if the phase changed one of these."),
        })
        .optional(),
    })
    .optional(),
};
