// Selection follows imports by text. It may find too many, and must miss none.
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ImportNames } from "../src/code/import-names";
import { NO_PLUGINS } from "../src/plugins/plugins";

const MODULES = ["app/main", "app/cart/INDEX", "app/cart/tax", "app/tax", "lib/money", "lib/deep/INDEX"];

const folderOrFile = (module: string) => module.replace("/INDEX", "");
const relative = (from: string, to: string) => `./${path.posix.relative(path.posix.dirname(from), to)}`;
const dotted = (module: string) => folderOrFile(module).replaceAll("/", ".");

const LANGUAGES = {
  TypeScript: {
    fileOf: (module: string) => `${module.replace("INDEX", "index")}.ts`,
    ways: [
      (from, to) => `import { a } from "${relative(from, to.replace("INDEX", "index"))}.js";`,
      (from, to) => `export * from '${relative(from, folderOrFile(to))}'`,
      (from, to) => `const a = require("${relative(from, folderOrFile(to))}");`,
      (_, to) => `import type {\n  A,\n} from "@/${folderOrFile(to)}";`,
      (_, to) => `await import(/* chunk */ \`~/${folderOrFile(to)}\`);`,
    ],
  },
  Python: {
    fileOf: (module: string) => `${module.replace("INDEX", "__init__")}.py`,
    ways: [
      (_, to) => `import os, ${dotted(to)} as a`,
      (_, to) => `def f():\n    from ${dotted(to)} import a`,
      (_, to) => `from ${dotted(to).replace(/\.(\w+)$/, " import (\n    b,  # The rest (if any).\n    $1,\n)")}`,
      (_, to) => `from ${dotted(to).replace(/\.(\w+)$/, " import b, \\\n    $1")}`,
      (_, to) => `mock.patch("${dotted(to)}.a")`,
    ],
  },
};

test.each(Object.entries(LANGUAGES))("every chain of imports in %s is found, both ways", (_, { fileOf, ways }) => {
  const module = fc.constantFrom(...MODULES);
  fc.assert(
    fc.property(fc.array(fc.tuple(module, module, fc.constantFrom(...ways)), { maxLength: 8 }), (edges) => {
      const linesOf = (one: string) => edges.flatMap(([from, to, write]) => (from === one ? write(from, to) : []));
      const texts = new Map(MODULES.map((one) => [fileOf(one), linesOf(one).join("\n")]));
      const files = [...texts.keys(), "docs/apart.md"];
      const names = new ImportNames(NO_PLUGINS.toolchains.parts("imports"), files, texts);
      for (const start of MODULES) {
        const reached = new Set([start]);
        for (const one of reached) for (const [from, to] of edges) if (from === one) reached.add(to);
        for (const end of reached) {
          expect(names.withImports([fileOf(start)])).toContain(fileOf(end));
          expect(names.withImporters([fileOf(end)])).toContain(fileOf(start));
        }
        expect(names.withImports([fileOf(start)])).not.toContain("docs/apart.md");
      }
    }),
  );
});
