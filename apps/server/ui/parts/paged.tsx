import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

const PAGE = 100;

/** Draws a long list a part at a time. */
export function Paged<T>({ items, children }: { items: T[]; children(shown: T[]): ComponentChildren }): JSX.Element {
  const [count, setCount] = useState(PAGE);
  // Each press doubles the list, so that the end of a very long one is in reach.
  const more = Math.min(count, items.length - count);
  return (
    <>
      {children(items.slice(0, count))}
      {more > 0 && (
        <p class="padded">
          <button type="button" onClick={() => setCount(2 * count)}>
            Show {more} more
          </button>
        </p>
      )}
    </>
  );
}
