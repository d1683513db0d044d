// "TypeError: ...", "Error [CODE]: ...", "error TS2304: ...", "error[E0425]: ..." and Go's "file.go:1:2: ...".
const CAUSE = /(Error|Exception|\berror)( ?\[\w+\]| TS\d+)?: \S|\.go:\d+:\d+: /;

/** Whether a line of output states an error, as opposed to the stack and the progress around it. */
export function statesCause(line: string): boolean {
  return CAUSE.test(line);
}
