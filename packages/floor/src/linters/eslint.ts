import type { Tool } from "../hooks/tool";
import { readEvents } from "../reports/events";

const HOOK = `
pawl.disarm();
pawl.editArguments({ dropWithValue: /^(--format|-f)$/, add: ["--format", pawl.file("eslint.cjs")] });
`;

const FORMATTER = String.raw`
module.exports = (results) => {
  const write = require("./pawl.cjs").open("eslint");
  const lines = results.flatMap(({ filePath: file, messages }) =>
    messages.map(({ line, ruleId, message }) => {
      write({ type: "diagnostic", tool: "eslint", rule: ruleId ?? "", file, line, message });
      return file + ":" + line + ": " + message;
    }),
  );
  write({ type: "end" });
  return lines.join("\n");
};
`;

export const eslint: Tool = {
  name: "eslint",
  node: { script: /\/eslint\/bin\/eslint\.js$/, hook: HOOK },
  files: { "eslint.cjs": FORMATTER },
  read: readEvents,
};
