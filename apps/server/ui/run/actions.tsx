import type { RunReport } from "@pawl/core";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { post, runPath } from "../data/api";
import { useAction } from "../data/resource";
import { Failure } from "../parts/panels";
import { ResumeDialog } from "./resume-dialog";

export function Actions({ report }: { report: RunReport }): JSX.Element {
  const { slug, status } = report;
  const { isBusy, error, act } = useAction();
  const [isResuming, setResuming] = useState(false);
  const send = (route: string, body?: object): Promise<void> => act(() => post(runPath(slug, route), body));
  return (
    <div class="actions">
      {status === "running" && (
        <button type="button" aria-busy={isBusy} onClick={() => send("/cancel")}>
          Cancel run
        </button>
      )}
      {status === "ready" && !report.pr_url && (
        <button type="button" class="primary" aria-busy={isBusy} onClick={() => send("/resume", { land: "merge" })}>
          Land on {report.source_branch}
        </button>
      )}
      {!["running", "ready", "merged"].includes(status) && (
        <button type="button" onClick={() => setResuming(true)}>
          Resume…
        </button>
      )}
      <Failure message={error} />
      {isResuming && <ResumeDialog report={report} onClose={() => setResuming(false)} />}
    </div>
  );
}
