import fs from "node:fs";
import { openRuns, PawlError } from "@pawl/runtime/internal";
import { Pilot, type PilotOptions } from "./pilot";
import { Shelf } from "./shelf";

export interface ServiceOptions extends PilotOptions {
  /** A folder of the repository. Default: the current one. */
  repo?: string;
}

/** What the API and the MCP server both work with. */
export interface Services {
  shelf: Shelf;
  pilot: Pilot;
}

export async function openServices({ repo, config, onNotice }: ServiceOptions): Promise<Services> {
  // Its content is read anew for each run.
  if (config !== undefined && !fs.existsSync(config))
    throw new PawlError("setup_error", `There is no config file ${config}. Name another, or leave out --config.`);
  const shelf = new Shelf(await openRuns({ repo }));
  return { shelf, pilot: new Pilot(shelf, { config, onNotice }) };
}
