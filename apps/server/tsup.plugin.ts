import type { Options } from "tsup";
import { uiFiles } from "./src/web/ui-files";

/** Builds the UI now and puts the result in place of the module that would build it, so no file is read at run time. */
export const embedUi: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "embed-ui",
  setup(build) {
    build.onLoad({ filter: /server[\\/]src[\\/]web[\\/]ui-files\.ts$/ }, async () => ({
      contents: `export const uiFiles = async () => (${JSON.stringify(await uiFiles())});`,
    }));
  },
};
