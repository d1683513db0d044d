// A small change for any JavaScript, TypeScript or Python project: one more function in a source file, and a new test
// file for it, which is named and written like a test file that the project has.
import fs from "node:fs";
import path from "node:path";

const { basename, dirname, extname, join, relative } = path.posix;

function inPython({ name, source, sample }) {
  const module = source.replace(/^src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
  return {
    added: `\n\ndef ${name}(count: int) -> int:\n    """Twice the count."""\n    return count * 2\n`,
    testFile: join(dirname(sample), `test_${name}.py`),
    title: `test_${name}`,
    test: `import unittest

from ${module} import ${name}


class TwiceTest(unittest.TestCase):
    def test_${name}(self) -> None:
        self.assertEqual(${name}(21), 42)
`,
  };
}

function inJavaScript({ name, source, sample }, read) {
  const [code, like] = [read(source), read(sample)];
  const isModule = (text) => /^(import|export) /m.test(text);
  const load = (names, from) =>
    isModule(like) ? `import ${names} from "${from}";\n` : `const ${names} = require("${from}");\n`;
  const [, written = ""] = /(?:from |require\()["']\.[^"']*?(\.[cm]?[jt]sx?)["']/.exec(like) ?? [];
  const extension = written && (written.includes("t") || extname(source).includes("j") ? extname(source) : written);
  const target = relative(dirname(sample), source.slice(0, -extname(source).length)).replace(/^(?!\.)/, "./");
  const runner = ["vitest", "node:test", "@jest/globals"].find((one) => like.includes(one));
  const hasExpect = runner !== "node:test" && like.includes("expect(") && !like.includes("chai");
  const type = extname(source).includes("ts") ? ": number" : "";
  const declaration = `function ${name}(count${type})${type} {\n  return count * 2;\n}\n`;
  const title = `${name} doubles a count`;
  const imports = [
    hasExpect ? "" : load("assert", "node:assert"),
    runner ? load(hasExpect ? "{ expect, it }" : "{ it }", runner) : "",
    load(`{ ${name} }`, `${target}${extension}`),
  ];
  const assertion = hasExpect ? `expect(${name}(21)).toBe(42)` : `assert.strictEqual(${name}(21), 42)`;
  return {
    added: isModule(code) ? `\nexport ${declaration}` : `\n${declaration}\nmodule.exports.${name} = ${name};\n`,
    testFile: join(dirname(sample), basename(sample).replace(/^[^.]*/, name)),
    title,
    test: `${imports.join("")}\nit("${title}", () => {\n  ${assertion};\n});\n`,
  };
}

/** The text to add to `source`, and the new test's file, title and text. Both paths are from `root`. */
export function scriptedChange(root, wanted) {
  const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
  return (wanted.source.endsWith(".py") ? inPython : inJavaScript)(wanted, read);
}
