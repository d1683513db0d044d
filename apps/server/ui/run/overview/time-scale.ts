export interface Span {
  from: number;
  to: number;
}

/**
 * Places spans, which are in the order of their starts, on a scale from 0 to 1. Time in which nothing ran is left out,
 * or a night's wait for an answer would squeeze all the work into a line.
 */
export function onBusyScale(spans: Span[]): Span[] {
  let reached = spans[0]?.from ?? 0;
  let skipped = reached;
  const placed = spans.map(({ from, to }) => {
    skipped += Math.max(0, from - reached);
    reached = Math.max(reached, from, to);
    return { from: Math.max(0, from - skipped), to: Math.max(0, from - skipped, to - skipped) };
  });
  const length = reached - skipped || 1;
  return placed.map(({ from, to }) => ({ from: from / length, to: to / length }));
}
