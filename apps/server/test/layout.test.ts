import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../ui/run/overview/graph-layout";
import { onBusyScale } from "../ui/run/overview/time-scale";

test("each chunk stands right of its dependencies, and on no other", () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 25 })
    .map((all) =>
      all
        .map((deps, index) => ({ id: `c${index}`, deps: index ? deps.map((dep) => `c${dep % index}`) : [] }))
        .reverse(),
    );
  fc.assert(
    fc.property(graphs, (nodes) => {
      const cells = layOut(nodes);
      for (const { id, deps } of nodes)
        for (const dep of deps) expect(cells.get(dep)?.column).toBeLessThan(cells.get(id)?.column ?? 0);
      expect(new Set([...cells.values()].map(({ column, row }) => `${column} ${row}`)).size).toBe(nodes.length);
    }),
  );
});

test("time in which nothing ran takes no room", () => {
  const spans = [
    [100, 120],
    [105, 110],
    [9000, 9020],
  ].map(([from = 0, to = 0]) => ({ from, to }));
  expect(onBusyScale(spans).map(({ from, to }) => [from, to])).toEqual([
    [0, 0.5],
    [0.125, 0.25],
    [0.5, 1],
  ]);
});
