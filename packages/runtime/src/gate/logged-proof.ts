// The floor writes a proof and the log reads it, each with a schema of its own. This stops compiling if they drift apart.
import type { RunState } from "@pawl/core";
import type { Verdict } from "@pawl/floor";

type Written = NonNullable<Verdict["proofs"]>[number];
type Logged = NonNullable<NonNullable<RunState["featureFloor"]>["proofs"]>[number];

/** The log's schema lets other keys pass, and those do not count. */
type Read = { [Key in keyof Logged as string extends Key ? never : Key]: Logged[Key] };
type Fits<Narrow extends Wide, Wide> = Narrow;

export type LoggedProof = [Fits<Written, Read>, Fits<keyof Read, keyof Written>, Fits<keyof Written, keyof Read>];
