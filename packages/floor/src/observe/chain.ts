// In `a && b`, a failing `a` keeps `b` from running. Such a command can be rewritten so that it goes on.

import fs from "node:fs";
import path from "node:path";
import { shellQuote } from "@pawl/process";
import type { Toolchains } from "../registry/toolchains";
import type { Observation } from "../reports/observation";
import stepFunctions from "./hooks/steps.sh?raw";

export interface Chain {
  /** Shell code that runs every step, with the functions of hooks/steps.sh. */
  command: string;
  steps: string[];
  /** Whether the shell does more than start the steps, such as move to a folder or read a file of variables. */
  usesShell: boolean;
}

const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\\.|&&|\|\||[<>]&|&>|<<|[\s\S]/g;
const COMPOUND = /(^|[;&\n])\s*(if|for|while|until|case|function|\{)\s/;
const SPACE_AROUND = /^(\s|\\\n)+|(\s|\\\n)+$/g;
// What follows one of these could do harm if it had failed.
const CHANGES_THE_SHELL =
  /^(cd|pushd|popd|export|unset|set|source|\.|eval|trap|umask|exit)(\s|$)|^(\w+=("[^"]*"|'[^']*'|\$\([^)]*\)|`[^`]*`|[^\s"'`])*\s*)+$/;
const CONDITION = /^(test|\[|!)\s/;
const HAS_OWN_STEPS = /(^|[\s(])((ba|z)?sh|make|just|task)(\s|$)(?!.*--workspaces)|\.sh\b|&&|\bexit\b/;

/** A command's operators outside quotes and brackets, and the text between them. Nothing for one that is not that simple. */
function topLevel(command: string): string[] | undefined {
  const pieces = [""];
  let depth = 0;
  for (const token of command.match(TOKEN) ?? []) {
    const piece = pieces.pop() ?? "";
    if (/^(<<|['"`])$/.test(token) || (token === "#" && !/\S$/.test(piece))) return undefined;
    depth += Number(token === "(") - Number(token === ")");
    const isOperator = /^(&&?|\|\||;)$/.test(token) || (token === "\n" && !/^\s*$|\|\s*$/.test(piece));
    pieces.push(...(depth === 0 && isOperator ? [piece, token, ""] : [piece + token]));
  }
  return depth === 0 && !COMPOUND.test(command) ? pieces : undefined;
}

/** The parts of the `&&` chain that ends a command, and all that comes before it. */
export function splitChain(command: string): { lead: string; parts: string[] } | undefined {
  const whole = topLevel(command.trim().replace(/\s*\|\|\s*exit( \S+)?$/, "")) ?? [""];
  // After `set -e`, each command waits for the success of the one before.
  const strictFrom = whole.findIndex((piece) => /^\s*set\s+-[a-z]*e/.test(piece));
  const pieces = whole.map((piece, at) =>
    strictFrom >= 0 && at > strictFrom && /^[;\n]$/.test(piece) && at % 2 === 1 ? "&&" : piece,
  );
  const operators = pieces.map((piece, index) => (index % 2 === 1 ? piece : ""));
  if (operators.includes("||") || operators.includes("&")) return undefined;
  const start = operators.findLastIndex((operator) => operator === ";" || operator === "\n") + 1;
  const parts = pieces.slice(start).flatMap((piece, index) => (index % 2 === 0 ? piece.replace(SPACE_AROUND, "") : []));
  return parts.every(Boolean) ? { lead: pieces.slice(0, start).join(""), parts } : undefined;
}

/** `command` with the scripts that it calls written out. `read` gives the files of the folder that it runs in. */
export async function chainOf(
  command: string,
  toolchains: Toolchains,
  read: (file: string) => Promise<string | undefined>,
): Promise<Chain> {
  const manifests = await Promise.all(
    toolchains.parts("scripts").map(async (hints) => ({ ...hints, scripts: hints.read(await read(hints.manifest)) })),
  );
  const steps: string[] = [];
  let usesShell = false;
  const step = (run: string): string =>
    `{ pawl_begin; { ${run.replace(/^exec\s/, "")}\n} || pawl_status=$?; pawl_end ${steps.push(run) - 1}; }`;
  function rewrite(text: string, callers: string[]): string {
    const chain = splitChain(text);
    if (!chain) return step(`(${text}\n)`);
    usesShell ||= chain.lead.trim() !== "";
    let hasMoved = /\b(cd|pushd)\s/.test(chain.lead);
    const parts = chain.parts.map((part) => {
      hasMoved ||= /^(cd|pushd)\s/.test(part);
      const changesShell = CHANGES_THE_SHELL.test(part) || toolchains.matches("changesShell", part);
      usesShell ||= changesShell;
      if (changesShell) return part;
      if (CONDITION.test(part)) return `${step(part)} && [ "$pawl_status" = 0 ]`;
      for (const { inline, scripts } of hasMoved ? [] : manifests) {
        const written = inline(part, scripts, callers, rewrite);
        if (written) return written;
      }
      return step(part);
    });
    return `${chain.lead} ${parts.join(" && ")}`;
  }
  return { command: rewrite(command, []), steps, usesShell };
}

/** The one step that a command comes to through its scripts, if it does nothing else. */
export async function onlyStepOf(...given: Parameters<typeof chainOf>): Promise<string | undefined> {
  const { steps, usesShell } = await chainOf(...given);
  return steps.length === 1 && !usesShell ? steps[0] : undefined;
}

/** Whether a step may stop halfway through further ones that Pawl cannot see, as a shell script does. */
export function hasOwnSteps(step: string, toolchains: Toolchains): boolean {
  return HAS_OWN_STEPS.test(step) || toolchains.matches("hasOwnSteps", step);
}

/** The whole command: it notes each step's status in `dir`, and whether the step left a result there. */
export function recorded({ command }: Chain, dir: string): string {
  return `pawl_steps=${shellQuote(dir)}\n${stepFunctions}(${command}\n) || exit\npawl_exit_as_first_failure`;
}

export function readSteps({ steps }: Chain, dir: string): NonNullable<Observation["steps"]> {
  const file = path.join(dir, "steps");
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  return [...lines.matchAll(/^(\d+) (\d+) ([01])$/gm)].map(([, index, status, isNew]) => ({
    run: steps[Number(index)] ?? "",
    exit_code: Number(status),
    reported: isNew === "1",
  }));
}
