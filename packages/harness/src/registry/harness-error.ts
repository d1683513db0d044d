import { inspect } from "node:util";

/** A plugin cannot be loaded. The message gives the cause and the next step. */
export class HarnessError extends Error {
  override readonly name = "HarnessError";
}

/** A plugin may throw anything. */
export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === "string" ? thrown : inspect(thrown);
}
