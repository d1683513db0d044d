// Seeded faults in the code and data files that a suite opens. They are crude, so that most make a test fail.
const CODE = /\.([cm]?[jt]sx?|py)$/;
const TEST = /(^|\/)(tests?|__tests__)\/|[._-](test|spec)\.\w+$/;
// A change to one of these is no trial of selection, since nobody would leave tests out for it.
const SETTINGS =
  /(^|\/)(\.[^/]*|package\.json|[^/]*[-.]lock[^/]*|[^/]*\.config\.\w+|tsconfig[^/]*|setup\.\w+)$|^[^/]+\.(toml|ini)$/;
const COMMENT = /^\s*(\/\/|#|\/?\*)/;

const BLOCK = /^(?!\s*(?:switch|class|export class)\b).*(?:\)(?:: [^=\n]+)?|=>) \{$/gm;
const PYTHON_FUNCTION = /^( *)(?:async )?def .*:$/gm;
const THROWS = {
  // The condition keeps a compiler from seeing unreachable code.
  js: [[BLOCK, ([line]) => `${line} if (Date.now()) throw new Error("Seeded");`]],
  py: [[PYTHON_FUNCTION, ([line, indent]) => `${line}\n${indent}    raise RuntimeError("Seeded")`]],
};
const SLIPS = [
  [/ ={2,3} /g, ([text]) => text.replace("=", "!")],
  [/ !==? /g, ([text]) => text.replace("!", "=")],
  [/ [<>]=? /g, ([text]) => (text.includes("<") ? " > " : " < ")],
  [/ && /g, () => " || "],
];

export function random(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return items[(state >>> 8) % items.length];
  };
}

/** Three in four throw at the top of a function or block. The others turn a condition round. */
function inCode(file, text, pick) {
  const throws = THROWS[file.endsWith(".py") ? "py" : "js"];
  const lineAt = (index) => text.slice(text.lastIndexOf("\n", index) + 1, text.indexOf("\n", index));
  const edits = pick([throws, throws, throws, SLIPS])
    .flatMap(([pattern, change]) => [...text.matchAll(pattern)].map((match) => ({ match, change })))
    .filter(({ match }) => !COMMENT.test(lineAt(match.index)));
  if (edits.length === 0) return undefined;
  const { match, change } = pick(edits);
  return `${text.slice(0, match.index)}${change(match)}${text.slice(match.index + match[0].length)}`;
}

/** One in three misspells a word wherever the file has it. The others cut the file off at a word in its first half. */
function inData(_file, text, pick) {
  const words = [...text.matchAll(/\b[A-Za-z]{3,}\b/g)];
  if (words.length === 0 || text.includes("\0")) return undefined;
  if (pick([true, false, false])) return text.replace(new RegExp(`\\b${pick(words)[0]}\\b`, "g"), "$&x");
  return text.slice(0, pick(words.slice(0, Math.ceil(words.length / 2))).index);
}

const KINDS = {
  code: { fits: (file) => CODE.test(file) && !TEST.test(file), change: inCode },
  data: { fits: (file) => !CODE.test(file), change: inData },
};
const ROUNDS = 100;

/** The same seeds each time. Each round takes every file once, in a random order. */
export function* seeds(kind, files, read, pick) {
  const { fits, change } = KINDS[kind];
  const made = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    const left = files.filter((file) => fits(file) && !SETTINGS.test(file));
    while (left.length > 0) {
      const [file] = left.splice(left.indexOf(pick(left)), 1);
      const text = change(file, read(file), pick);
      if (text === undefined || made.has(file + text)) continue;
      made.add(file + text);
      yield { file, text };
    }
  }
}
