// A streaming XML reader. Strict parsers refuse the control characters and stray ampersands that real runners write,
// and buffer whole text nodes; this one forgives text, holds the nesting to account, and keeps only the start of a text.
import { ReportError } from "./report";
import type { Chunks } from "./text";

export interface XmlListener {
  open(name: string, attributes: ReadonlyMap<string, string>): void;
  /** A text may arrive in several pieces. */
  text(text: string): void;
  close(name: string): void;
}

const LONGEST_TAG = 32 * 2 ** 20;
const DEEPEST = 1000;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));
const SECTIONS = [
  { start: "<![CDATA[", end: "]]>", isText: true },
  { start: "<!--", end: "-->", isText: false },
  { start: "<?", end: "?>", isText: false },
];

function decode(text: string): string {
  if (!text.includes("&")) return text;
  return text.replace(/&(#x[\da-f]{1,6}|#\d{1,7}|\w{2,4});/gi, (whole, name: string) => {
    if (!name.startsWith("#")) return ENTITIES.get(name) ?? whole;
    const code = Number(name.slice(1).replace(/^x/i, "0x"));
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

function attributesOf(tag: string): Map<string, string> {
  const pairs = tag.matchAll(/(?<=[\s"'])([^\s="']+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g);
  return new Map(Array.from(pairs, ([, name = "", double, single]) => [name, decode(double ?? single ?? "")]));
}

/** The index of the `>` that ends the tag at `from`, or -1. */
function endOfTag(text: string, from: number): number {
  const mark = /[>"']/g;
  mark.lastIndex = from;
  for (let found = mark.exec(text); found; found = mark.exec(text)) {
    if (found[0] === ">") return found.index;
    mark.lastIndex = text.indexOf(found[0], found.index + 1) + 1;
    if (mark.lastIndex === 0) break;
  }
  return -1;
}

class XmlReader {
  readonly #listener: XmlListener;
  readonly #open: string[] = [];
  #buffer = "";
  #section: (typeof SECTIONS)[number] | undefined;

  constructor(listener: XmlListener) {
    this.#listener = listener;
  }

  write(chunk: string): void {
    this.#buffer += chunk;
    let at = 0;
    for (let next = this.#step(at); next > at; next = this.#step(at)) at = next;
    this.#buffer = this.#buffer.slice(at);
    if (this.#buffer.length > LONGEST_TAG) throw new ReportError("has a tag that never ends");
  }

  end(): void {
    if (this.#open.length > 0) throw new ReportError(`is cut short inside <${this.#open.at(-1)}>`);
    if (this.#section || this.#buffer.startsWith("<")) throw new ReportError("is cut short inside a tag");
  }

  /** Reads what is whole at `at`, and returns where to go on. */
  #step(at: number): number {
    const text = this.#buffer;
    if (this.#section) {
      const { end, isText } = this.#section;
      const found = text.indexOf(end, at);
      const stop = found >= 0 ? found : Math.max(at, text.length - end.length);
      if (isText) this.#listener.text(text.slice(at, stop));
      if (found < 0) return stop;
      this.#section = undefined;
      return found + end.length;
    }
    if (text[at] !== "<") return this.#text(at);
    this.#section = SECTIONS.find(({ start }) => text.startsWith(start, at));
    if (this.#section) return at + this.#section.start.length;
    const end = endOfTag(text, at);
    if (end < 0) return at;
    this.#tag(text.slice(at + 1, end));
    return end + 1;
  }

  #text(at: number): number {
    const text = this.#buffer;
    let stop = text.indexOf("<", at);
    if (stop < 0) {
      // The chunk may end inside an entity.
      const entity = text.lastIndexOf("&");
      stop = entity >= Math.max(at, text.length - 10) ? entity : text.length;
    }
    this.#listener.text(decode(text.slice(at, stop)));
    return stop;
  }

  #tag(tag: string): void {
    if (tag.startsWith("!")) return;
    const name = /^\/?([A-Za-z_][\w:.-]{0,200})/.exec(tag)?.[1];
    if (!name) throw new ReportError(`is not XML near "<${tag.slice(0, 40)}"`);
    if (!tag.startsWith("/")) {
      if (this.#open.push(name) > DEEPEST) throw new ReportError(`nests deeper than ${DEEPEST} elements`);
      this.#listener.open(name, attributesOf(tag));
      if (!tag.endsWith("/")) return;
    }
    if (this.#open.pop() !== name) throw new ReportError(`closes <${name}> where that is not the open element`);
    this.#listener.close(name);
  }
}

export async function readXml(chunks: Chunks, listener: XmlListener): Promise<void> {
  const reader = new XmlReader(listener);
  for await (const chunk of chunks) reader.write(chunk);
  reader.end();
}
