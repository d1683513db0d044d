import type { RunReport } from "@pawl/core";
import type { JSX } from "preact";
import { post, runPath } from "../data/api";
import { useAction } from "../data/resource";
import { submitOnCtrlEnter } from "../parts/form-dialog";
import { Callout, Command, Failure } from "../parts/panels";
import { runStanding } from "../parts/status";

type Question = RunReport["questions"][number];

interface QuestionProps {
  slug: string;
  question: Question;
  title: string;
  /** The run waits for nothing else. */
  isLast: boolean;
}

function QuestionForm({ slug, question, title, isLast }: QuestionProps): JSX.Element {
  const { isBusy, error, act } = useAction();
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const text = new FormData(event.currentTarget).get("answer");
    void act(() => post(runPath(slug, "/answer"), { question_id: question.id, text, resume: isLast }));
  };
  return (
    <Callout tone="wait" icon="question" title={title}>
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

function openQuestions({ merged, questions }: RunReport): Question[] {
  return merged ? [] : questions.filter(({ answer }) => answer === null);
}

export function Questions({ report, namesRun }: { report: RunReport; namesRun?: boolean }): JSX.Element[] {
  const open = openQuestions(report);
  return open.map((question) => (
    <QuestionForm
      key={question.id}
      slug={report.slug}
      question={question}
      title={`Question ${question.id}${namesRun || question.chunk ? `, from ${namesRun ? report.slug : question.chunk}` : ""}`}
      isLast={open.length === 1}
    />
  ));
}

/** What the run needs from its owner: answers, or a look at why it stopped. */
export function Attention({ report }: { report: RunReport }): JSX.Element {
  const { status, next } = report;
  const cause =
    status === "interrupted" ? "The process that drove this run has ended. No work is lost." : report.failure;
  const isExplained = status === "blocked" && openQuestions(report).length > 0;
  return (
    <>
      <Questions report={report} />
      {cause && !isExplained && (
        <Callout tone={runStanding(report).tone} title="Why it stopped">
          <p class="prose">{cause}</p>
          {next && !cause.endsWith(next) && <Command line={next} />}
        </Callout>
      )}
    </>
  );
}
