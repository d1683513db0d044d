const LINE_CHARACTERS = 32 * 1024;
const HALF_CHARACTERS = 512 * 1024;

function shorten(line: string): string {
  if (line.length <= LINE_CHARACTERS) return line;
  // The cut word goes too: half of a secret would no longer be recognised, and so not redacted.
  const kept =
    line.slice(0, LINE_CHARACTERS - 512) + /^.*[\s",]|/s.exec(line.slice(LINE_CHARACTERS - 512, LINE_CHARACTERS));
  // A slice alone would keep the whole line in memory.
  return Buffer.from(`${kept} [${line.length - kept.length} characters left out]`).toString();
}

/** The start and the end of what an agent printed, in bounded memory. */
export class Transcript {
  #head = "";
  #tail = "";
  #leftOut = 0;

  add(line: string): void {
    if (this.#head.length < HALF_CHARACTERS) this.#head += `${shorten(line)}\n`;
    else this.#tail += `${shorten(line)}\n`;
    if (this.#tail.length > 2 * HALF_CHARACTERS) this.#trim();
  }

  #trim(): void {
    if (this.#tail.length <= HALF_CHARACTERS) return;
    const start = this.#tail.indexOf("\n", this.#tail.length - HALF_CHARACTERS) + 1;
    this.#leftOut += start;
    this.#tail = this.#tail.slice(start);
  }

  toString(): string {
    this.#trim();
    return `${this.#head}${this.#leftOut ? `[${this.#leftOut} characters left out]\n` : ""}${this.#tail}`;
  }
}
