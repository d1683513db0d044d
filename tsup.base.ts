import { defineConfig, type Options } from "tsup";

const shared: Options = { format: "esm", target: "node20", platform: "node", clean: true, silent: true };

/** A published library: its entry point and the one for its siblings, with types. `npm run typecheck` checks them, so the build need not. */
export default defineConfig({
  ...shared,
  entry: ["src/{index,internal}.ts"],
  dts: { compilerOptions: { noCheck: true } },
});

/** zod brings its messages in every language, which is half of its size. Pawl uses the English ones, which it imports apart. */
const withoutZodLocales: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "without-zod-locales",
  setup(build) {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

/** A program that carries everything but its `dependencies` inside it, split so that a command loads only what it uses. */
export function program(entry: Record<string, string>, plugins: NonNullable<Options["esbuildPlugins"]>): Options {
  return {
    ...shared,
    entry,
    splitting: true,
    esbuildPlugins: [withoutZodLocales, ...plugins],
    // Less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    // Bundled CommonJS dependencies call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    esbuildOptions(options) {
      options.conditions = ["pawl-source", "module"];
    },
  };
}
