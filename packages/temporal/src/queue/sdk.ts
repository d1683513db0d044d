import { createRequire } from "node:module";
import { PawlError } from "@pawl/runtime";

export type Sdk = typeof import("@temporalio/client");

const SDK = "@temporalio/client";

/** Found at run time, so that no bundle carries it and only those who use workers install it. */
export function loadSdk(): Sdk {
  const load = createRequire(import.meta.url);
  const install = `Install it beside Pawl: \`npm install -g ${SDK}@1\`, or without -g if Pawl is a project's dependency.`;
  try {
    load.resolve(SDK);
  } catch {
    throw new PawlError("setup_error", `The config has \`temporal.address\`, which needs ${SDK}. ${install}`);
  }
  const sdk = load(SDK) as Sdk;
  if (!sdk.ActivityClient) throw new PawlError("setup_error", `The ${SDK} here is older than 1.28. ${install}`);
  return sdk;
}
