export interface Cell {
  column: number;
  /** May be a half, where a short column is centred. */
  row: number;
}

interface GraphNode {
  id: string;
  deps: string[];
}

// Taller graphs start at the top, so that no column begins out of view.
const MOST_ROWS_CENTRED = 5;

/** A chunk stands one column right of its last dependency, and near the rows of those that it depends on. */
export function layOut(nodes: GraphNode[]): Map<string, Cell> {
  const ids = new Set(nodes.map(({ id }) => id));
  const cells = new Map<string, Cell>();
  const meanRow = ({ deps }: GraphNode): number =>
    deps.reduce((sum, dep) => sum + (cells.get(dep)?.row ?? 0), 0) / (deps.length || 1);
  const heights: number[] = [];
  for (let rest = nodes; rest.length > 0; rest = rest.filter(({ id }) => !cells.has(id))) {
    const free = rest.filter(({ deps }) => deps.every((dep) => cells.has(dep) || !ids.has(dep)));
    const column = (free.length > 0 ? free : rest).toSorted((one, other) => meanRow(one) - meanRow(other));
    for (const [row, { id }] of column.entries()) cells.set(id, { column: heights.length, row });
    heights.push(column.length);
  }
  const tallest = Math.min(Math.max(0, ...heights), MOST_ROWS_CENTRED);
  for (const cell of cells.values()) cell.row += Math.max(0, tallest - (heights[cell.column] ?? 0)) / 2;
  return cells;
}
