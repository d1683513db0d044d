// "TypeError: ...", "Error [CODE]: ...", "error TS2304: ...", "error[E0425]: ...", a compiler's "file.go:1:2: ..." and pytest's "E   assert ...".
const CAUSE = /(Error|Exception|\berror)( ?\[\w+\]| [A-Z]+\d+)?: \S|\.\w+:\d+:\d+: (?!warning|note)|^E +assert /;

/** Whether a line of output states an error, as opposed to the stack and the progress around it. */
export function statesCause(line: string): boolean {
  return CAUSE.test(line);
}
