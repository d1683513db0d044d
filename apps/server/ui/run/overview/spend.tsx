import type { RunReport } from "@pawl/core";
import type { JSX } from "preact";
import { compact, dollars, elapsed, megabytes } from "../../parts/figures";
import { Card } from "../../parts/panels";

const NEAR_THE_LIMIT = 0.8;

export function Spend({ report }: { report: RunReport }): JSX.Element {
  const { resources: used, limits } = report;
  const meters: [name: string, used: number, limit: number, show: (value: number) => string][] = [
    ["Cost", used.cost_usd, limits.max_cost_usd, dollars],
    ["Tokens", used.total_tokens, limits.max_total_tokens, compact],
    ["Time", used.wall_time_secs, limits.max_wall_time_secs, elapsed],
    ["Agent calls", used.processes, limits.max_processes, compact],
    ["Storage", used.storage_mb, limits.max_storage_mb, megabytes],
  ];
  const budgets = [
    ["Retries", `${report.recode_count} · up to ${limits.max_recode_per_chunk} a chunk`],
    ["Promotions", `${report.promote_count} · up to ${limits.max_promotions} a chunk`],
    [
      "Fix rounds",
      `${report.decisions.filter(({ action }) => action === "fix").length} of ${limits.max_fix_iterations}`,
    ],
    ["New plans", `${report.respec_count} of ${limits.max_respec}`],
  ];
  return (
    <Card title="Spend against limits">
      <div class="meters">
        {meters.map(([name, value, limit, show]) => {
          const share = limit > 0 ? value / limit : 0;
          return (
            <div key={name} class={`tone-${share >= 1 ? "bad" : share >= NEAR_THE_LIMIT ? "wait" : "busy"}`}>
              {name}
              <span>
                {show(value)} <span class="muted">{limit > 0 ? `of ${show(limit)}` : "· no limit"}</span>
              </span>
              <progress value={share} aria-label={name} />
            </div>
          );
        })}
        {used.unpriced_tokens > 0 && (
          <small>The cost leaves out {compact(used.unpriced_tokens)} tokens of unknown price.</small>
        )}
        {budgets.map(([name, figure]) => (
          <div key={name}>
            {name}
            <span class="muted">{figure}</span>
          </div>
        ))}
      </div>
    </Card>
  );
}
