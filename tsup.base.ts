import { defineConfig, type Options } from "tsup";

export const shared: Options = { format: "esm", target: "node20", platform: "node", clean: true, silent: true };

/** A published library: its entry point and the one for its siblings, with types. `npm run typecheck` checks them, so the build need not. */
export default defineConfig({
  ...shared,
  entry: ["src/{index,internal}.ts"],
  dts: { compilerOptions: { noCheck: true } },
});
