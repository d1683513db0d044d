export class LogDamagedError extends Error {
  override readonly name = "LogDamagedError";
  readonly file: string;
  readonly line: number;

  constructor(file: string, line: number, cause: string) {
    super(`The log ${file} is damaged at line ${line}: ${cause}. Restore the file from a backup.`);
    this.file = file;
    this.line = line;
  }
}

/** The record is whole, but was written by a version of the program that this one cannot read. */
export class LogVersionError extends Error {
  override readonly name = "LogVersionError";

  constructor(file: string, line: number, cause: string) {
    super(`Line ${line} of the log ${file} was written by another version: ${cause}. Upgrade to read it.`);
  }
}

/** The write contradicts what the log already holds. Nothing was written. */
export class LogConflictError extends Error {
  override readonly name = "LogConflictError";
}
