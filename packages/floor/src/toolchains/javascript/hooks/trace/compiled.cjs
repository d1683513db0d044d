// Remembers the text that a runner gives V8 for each file in the focus. Asking V8's debugger for it slows all later code.
const vm = require("node:vm");
const { focus, inCheckout } = require("../trace-parts.cjs");
const { pathOf } = require("./scripts.cjs");

const texts = new Map();
let isWatching = false;

function note([text, ...rest]) {
  const { filename, identifier } = rest.at(-1) ?? {};
  const file = pathOf(String(filename ?? identifier ?? ""));
  if (file && focus.has(inCheckout(file))) texts.set(file, text);
}

exports.watch = () => {
  if (isWatching || focus.size === 0) return;
  isWatching = true;
  for (const name of ["Script", "SourceTextModule", "compileFunction", "runInThisContext"].filter((one) => vm[one])) {
    vm[name] = new Proxy(vm[name], {
      apply(original, self, given) {
        note(given);
        return Reflect.apply(original, self, given);
      },
      construct(original, given, target) {
        note(given);
        return Reflect.construct(original, given, target);
      },
    });
  }
};

/** Nothing unless it is as long as the script that ran. */
exports.textOf = (file, length) => (texts.get(file)?.length === length ? texts.get(file) : undefined);
