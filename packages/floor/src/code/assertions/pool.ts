import { groupBy } from "../../files/group-by";
import type { Check } from "./check";
import { rankOf } from "./control-flow";

/** Checks to be matched one by one. Nested loops give a test thousands, so they are found by key. */
export class CheckPool {
  readonly #left: Set<{ check: Check }>;
  /** Each list has the best placed last. */
  readonly #byKey: Map<string, { check: Check }[]>;

  constructor(checks: readonly Check[]) {
    const entries = checks.map((check) => ({ check }));
    const bestFirst = entries.toSorted((a, b) => rankOf(a.check.reach) - rankOf(b.check.reach));
    this.#left = new Set(entries);
    this.#byKey = groupBy(bestFirst.reverse(), ({ check }) => check.key);
  }

  /** Takes out a check that says what `check` says, the best placed first. */
  takeSame({ key }: Check): Check | undefined {
    const entry = this.#byKey.get(key)?.pop();
    if (entry) this.#left.delete(entry);
    return entry?.check;
  }

  /** In their first order. */
  get left(): Check[] {
    return [...this.#left].map(({ check }) => check);
  }
}
