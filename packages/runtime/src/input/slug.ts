import { z } from "zod";
import { firstLine } from "./intent";

const SLUG_LENGTH = 48;

export const slugSchema = z
  .string()
  .max(100)
  .regex(
    /^(?!.*\.\.)(?!.*\.(lock)?$)[A-Za-z0-9][\w.-]*$/,
    'must fit in a branch name: a letter or digit, then letters, digits, ".", "_" or "-"',
  );

/** The slug of an intent. `number` is 2, 3... when earlier ones are taken. */
export function slugOf(intent: string, number = 1): string {
  const suffix = number > 1 ? `-${number}` : "";
  const words = firstLine(intent)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["feature"];
  return (
    words
      .join("-")
      .slice(0, SLUG_LENGTH - suffix.length)
      .replace(/-$/, "") + suffix
  );
}
