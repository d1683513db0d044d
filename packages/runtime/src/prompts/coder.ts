import { answeredLine, type Started } from "@pawl/core/internal";
import type { Allowances } from "@pawl/floor";
import type { Chunk, Plan } from "@pawl/plan";
import { answerSection, bullets, fenced, paragraphs, section } from "./markdown";
import { rulesSection } from "./repository-rules";
import { subjectRequest } from "./subject";

const DIFF_CHARACTERS = 40_000;
/** Each try costs a run of the suite, and tells a little of what a hidden check wants. */
export const MOST_TRIES = 5;

/** Whether an earlier attempt's changes are in the coder's checkout, or why not. */
export type EarlierFate = "in_place" | "conflicts" | "breaks_setup";

export interface CoderBrief {
  intent: string;
  /** In a batch, what to fix as its template words it. */
  fixBrief?: string;
  plan: Plan;
  chunk: Chunk;
  start: Started<"coder">;
  /** The repository's own checks. */
  checks: { name: string; run: string }[];
  ruleFiles: string[];
  /** The latest subjects of the repository's commits. */
  subjects?: string[];
  alwaysInScope: string[];
  /** What the owner allowed for the whole run. */
  allowances: Allowances;
  /** What amendments have added to its scope. */
  grantedFiles: string[];
  /** What Pawl left out of earlier attempts. */
  unkept: string[];
  earlier?: { diff: string; fate: EarlierFate; unwritten: string[] };
}

function rules({ chunk, alwaysInScope, allowances, grantedFiles }: CoderBrief): string {
  const allowed = [...chunk.tests_changed, ...allowances.test_changes];
  const allowedFiles = allowances.rules.flatMap((rule) => /^scope:(.+)/s.exec(rule)?.[1] ?? []);
  const otherRules = allowances.rules.filter((rule) => !rule.startsWith("scope:"));
  return bullets([
    `Change only these files: ${[...chunk.files_touched, ...alwaysInScope, ...allowedFiles, ...grantedFiles].join(", ")}`,
    "If you may change a test or a package manifest, you may also change its snapshots or its lockfile.",
    allowed.length > 0
      ? `Of the existing tests you may change only these: ${allowed.join(", ")}. Every other must keep passing as it is.`
      : "Every existing test must keep passing as it is. Add tests for what you build.",
    ...otherRules.map((rule) => `The owner allows findings of this kind, given as RULE:FILES: ${rule}`),
    "A program, the gate, compares each test's result before and after your change, and reads the change for skipped, deleted or loosened tests, edited fixtures and runner config, suppressed warnings and secrets. It cannot be persuaded.",
    "If the work cannot be done within these rules, even with an amendment, give up and say why. Giving up with a reason is better than weakening a test, and it costs you nothing.",
    "Leave your work in this directory, and scratch files in $TMPDIR. You need not commit it. A file that git ignores is kept only if it is named above, and changes inside a git submodule do not land.",
  ]);
}

const ASKING = paragraphs(
  "The request may need more than the rules above allow: an existing test must expect something else or go, or a file outside your scope must change. Then make that change, and name it under `amendments` in your answer: the file's path, the test's title if it is one test, and why the request cannot be met without it.",
  "Someone else rules on it from the request, your reason and the change. If it is granted, your work goes on as it is. Name each file; a glob names none. No amendment covers skipping or loosening a test, or a change to pawl.yaml, and a changed test must pass.",
);

function proofs({ chunk, plan }: CoderBrief): string | undefined {
  const texts = new Map(plan.requirements.map(({ id, text }) => [id, text]));
  const targets = chunk.verification_targets.map(({ id, file, requirement_ids }) => {
    const proven = requirement_ids.map((requirement) => `${requirement}: ${texts.get(requirement) ?? ""}`);
    return [`${id}, in ${file}`, ...proven].join("\n");
  });
  if (targets.length === 0) return undefined;
  return section(
    "Tests to write",
    "Each id below needs a test that passes with your change to the source and fails without it. Name the tests as this repository does, with no id in them, and say under `proofs` in your answer which one test is for each id. An existing test counts if it fails without your change.",
    bullets(targets, targets.length),
  );
}

function earlierAttempt({ start, earlier, unkept }: CoderBrief): string | undefined {
  const kept = `They are in commit ${start.earlier?.head}.`;
  const where: Record<EarlierFate, string> = {
    in_place: "Its changes are in this directory, uncommitted. Mend them; undo whatever should not be there.",
    conflicts: `Its changes do not apply to the code as it is now, so this directory is without them. Make them again on top of what is here. ${kept}`,
    breaks_setup: `With its changes the project's \`setup\` command fails, so this directory is without them. Make them again in a way that keeps \`setup\` working. ${kept}`,
  };
  return section(
    "Your earlier attempt",
    start.setback.length > 0 && `It was refused:\n\n${bullets(start.setback)}`,
    unkept.length > 0 && `Not all of it was kept as you left it:\n\n${bullets(unkept)}`,
    earlier && where[earlier.fate],
    earlier &&
      earlier.unwritten.length > 0 &&
      `It did not write these files, which the plan expects: ${earlier.unwritten.join(", ")}`,
    earlier && fenced(earlier.diff, "diff", DIFF_CHARACTERS),
  );
}

const isNumbered = ({ requests }: CoderBrief["start"]): boolean => requests.some((text) => /^F-\d/.test(text));

const TRYING = `Before you end, write your answer and run \`"$PAWL_TRY"\`. It judges this directory as the gate will, all checks included, and prints what would block it. It can take several times as long as the tests, so give it time. You have ${MOST_TRIES} tries.`;

function answer({ chunk, start, subjects }: CoderBrief): string | undefined {
  const ids = [...chunk.verification_targets.map(({ id }) => id), ...(isNumbered(start) ? ["F-1"] : [])];
  const proofs = ids.slice(0, 1).map((id) => ({ id, test: "the test's name, as its runner prints it" }));
  return answerSection(
    JSON.stringify({
      summary: "What you did, for the reviewer.",
      subject: "...",
      ...(proofs.length > 0 && { proofs }),
    }),
    subjectRequest(start.already_merged.length > 0 ? "your fix" : "the whole chunk", subjects),
    "Add these keys only where they apply:",
    bullets([
      '`"assumptions": [{"text": "..."}]` for what you decided where the request was silent, if a user would notice.',
      '`"amendments": [{"path": "...", "test": "...", "reason": "..."}]` for an existing test or another file that had to change.',
      '`"questions": [{"text": "..."}]` for what you cannot reasonably assume. The chunk then stops until the owner answers.',
      '`"gave_up": "why"` if the work cannot be done. The run then stops.',
    ]),
  );
}

function fixes({ start, fixBrief }: CoderBrief): string | undefined {
  if (start.requests.length === 0) return undefined;
  return section(
    "What to fix",
    "Your chunk is already built and merged here. All that is left of your task is this:",
    fixBrief ??
      `${bullets(start.requests)}\n\nShow the cause of each before you mend it, with a test that fails on the code as it is now where one can. Give each cause in your summary.`,
    isNumbered(start) && "Say under `proofs` in your answer which new test shows which finding, such as F-1.",
    start.may_be_unchanged && "If none of it lies in your chunk, change nothing and say so.",
  );
}

export function coderPrompt(brief: CoderBrief): string {
  const { intent, plan, chunk, start, checks } = brief;
  const others = plan.chunks
    .filter(({ id }) => id !== chunk.id)
    .map(({ id, title }) => `${id}: ${title}${chunk.deps.includes(id) ? " (merged; yours builds on it)" : ""}`);
  const commands = [
    ...checks.map(({ name, run }) => `${name}: ${run}`),
    ...chunk.checks.map(({ desc, run, cwd, expect_exit }) => `${desc}: ${run} (in ${cwd}; must exit ${expect_exit})`),
  ];
  return paragraphs(
    "You are building one chunk of a feature in a checkout of your own. No one is watching, so finish the work without asking for confirmation.",
    section("The request", intent),
    section(`Your chunk: ${chunk.id}`, chunk.title, chunk.brief),
    section("Chunks that others build", bullets(others, 30)),
    rulesSection(brief.ruleFiles, "build"),
    section("Rules", rules(brief)),
    section("If an existing test or another file must change", ASKING),
    section("Checks that must pass", bullets(commands), TRYING),
    proofs(brief),
    fixes(brief),
    section("Why an earlier build of this chunk was taken out", bullets(start.flaws ?? [])),
    earlierAttempt(brief),
    section("From the owner", bullets([...start.notes, ...start.answers.map(answeredLine)])),
    answer(brief),
  );
}
