import type { RunReport } from "@pawl/core";
import type { JSX } from "preact";
import { post, runPath } from "../data/api";
import { useAction } from "../data/resource";
import { submitOnCtrlEnter } from "../parts/form-dialog";
import { Callout, Command, Failure } from "../parts/panels";
import { runStanding } from "../parts/status";

type Question = RunReport["questions"][number];

function QuestionForm({ slug, question, isLast }: { slug: string; question: Question; isLast: boolean }): JSX.Element {
  const { isBusy, error, act } = useAction();
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const text = new FormData(event.currentTarget).get("answer");
    void act(() => post(runPath(slug, "/answer"), { question_id: question.id, text, resume: isLast }));
  };
  return (
    <Callout tone="wait" icon="question" title={`The coder of ${question.chunk} asks (${question.id})`}>
      <p class="prose">{question.text}</p>
      <form class="answer" onSubmit={submit} onKeyDown={submitOnCtrlEnter}>
        <textarea
          name="answer"
          rows={1}
          required
          aria-label={`Your answer to ${question.id}`}
          placeholder="Your answer"
        />
        <button type="submit" class="primary" aria-busy={isBusy}>
          {isLast ? "Answer and go on" : "Answer"}
        </button>
      </form>
      <Failure message={error} />
    </Callout>
  );
}

/** What the run needs from its owner: answers, or a look at why it stopped. */
export function Attention({ report }: { report: RunReport }): JSX.Element {
  const { slug, status, next } = report;
  const open = status === "merged" ? [] : report.questions.filter(({ answer }) => answer === null);
  const cause =
    status === "interrupted" ? "The process that drove this run has ended. No work is lost." : report.failure;
  const isExplained = status === "blocked" && open.length > 0;
  return (
    <>
      {open.map((question) => (
        <QuestionForm key={question.id} slug={slug} question={question} isLast={open.length === 1} />
      ))}
      {cause && !isExplained && (
        <Callout tone={runStanding(report).tone} title="Why it stopped">
          <p class="prose">{cause}</p>
          {next && !cause.endsWith(next) && <Command line={next} />}
        </Callout>
      )}
    </>
  );
}
