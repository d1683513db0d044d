import type { Finding } from "../verdict";

/** A finding as a rule makes it, before allowances are applied. */
export interface Draft extends Omit<Finding, "allow" | "allowed_by"> {
  /** `--allow-test-change` excuses it, by `file` and `test`. Any draft is excused by `--allow RULE:GLOB`. */
  testChange?: boolean;
  /** What else an allowance's glob may match: the name of a check, or a file's old path. */
  subject?: string;
}
