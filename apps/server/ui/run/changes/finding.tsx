import type { RunReport } from "@pawl/core";
import type { JSX } from "preact";
import { Icon } from "../../parts/icon";

export type Finding = NonNullable<RunReport["feature_floor"]>["findings"][number];

export function FindingView({ finding, showsPlace }: { finding: Finding; showsPlace?: boolean }): JSX.Element {
  const { rule, severity, message, file, line, detail, allow, allowed_by } = finding;
  const tone = severity === "block" ? "bad" : "warn";
  return (
    <div class={`finding tone-${tone}`} role="note">
      <Icon name={tone} />
      <div>
        <p class="prose">
          <b>
            {severity === "block" ? "Blocks" : "Warns"}: {rule}
          </b>{" "}
          {showsPlace && file && <code>{line ? `${file}:${line}` : file}</code>} {message}
        </p>
        {detail && (
          <details>
            <summary>Output</summary>
            <pre>{detail}</pre>
          </details>
        )}
        {severity === "block" && allow && (
          <small>
            If it is meant: <code>{allow}</code>
          </small>
        )}
        {typeof allowed_by === "string" && <small>Allowed by {allowed_by}</small>}
      </div>
    </div>
  );
}
