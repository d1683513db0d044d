import { stripVTControlCharacters } from "node:util";
import type { TestResult } from "../observe/observation";
import { clip, type Report, ReportError } from "./report";
import { type Chunks, eachLine } from "./text";

/** The test points at one depth. A subtest's points come before the point that names it. */
interface Level {
  indent: number;
  planned: number | undefined;
  points: number;
  untitled: number;
  tests: TestResult[];
}

const DETAIL_CHARACTERS = 2000;
const DEEPEST = 100;

const emptyLevel = (indent: number): Level => ({ indent, planned: undefined, points: 0, untitled: 0, tests: [] });

function parsePoint(text: string): TestResult | undefined {
  const start = /^(not )?ok(?:\s+\d+(?=\s|$))?(?:\s+-(?=\s|$))?(?:\s+|$)/.exec(text);
  if (!start) return undefined;
  const rest = text.slice(start[0].length);
  const directive = /(?<=^|\s)#\s{0,9}(skip|todo|time=)/i.exec(rest);
  const title = rest
    .slice(0, directive?.index)
    .trim()
    .replace(/\\([#\\])/g, "$1");
  const skipped = directive && directive[1] !== "time=";
  const status = skipped ? "skipped" : start[1] ? "failed" : "passed";
  return { suite: [], title: clip(title, 1000), status };
}

class TapReader {
  readonly #report: Report;
  readonly #levels: Level[] = [emptyLevel(0)];
  #streams = 0;
  /** The last point, which YAML and comments describe. */
  #last: TestResult | undefined;
  #afterPoint = false;
  #yamlIndent: number | undefined;

  constructor(report: Report) {
    this.#report = report;
  }

  line(line: string): void {
    const text = line.trim();
    if (text === "") return;
    const indent = line.length - line.trimStart().length;
    const afterPoint = this.#afterPoint;
    this.#afterPoint = false;
    if (this.#yamlIndent !== undefined && indent >= this.#yamlIndent) {
      if (text === "..." && indent === this.#yamlIndent) this.#yamlIndent = undefined;
      else this.#describe(line.slice(this.#yamlIndent));
      return;
    }
    this.#yamlIndent = afterPoint && text === "---" && indent > 0 ? indent : undefined;
    const plan = /^1\.\.(\d+)\s*(?:#|$)/.exec(text);
    const point = parsePoint(text);
    if (plan) this.#plan(indent, Number(plan[1]));
    else if (point) this.#point(indent, point);
    else if (/^bail out!/i.test(text)) throw new ReportError(`stops early: ${clip(text, 200)}`);
    else if (/^TAP version \d+$/i.test(line) && this.#levels[0]?.planned !== undefined) this.#endStream();
    else if (text.startsWith("#") && !text.startsWith("# Subtest")) this.#describe(text.slice(1).trim());
  }

  end(): void {
    const [top] = this.#levels;
    const isBare = this.#levels.length === 1 && top?.points === 0 && top.planned === undefined;
    if (isBare && this.#streams === 0) throw new ReportError("is not TAP: it has no plan and no test line");
    this.#endStream();
  }

  #describe(text: string): void {
    const test = this.#last;
    if (test?.status === "failed" && (test.detail ?? "").length < DETAIL_CHARACTERS)
      test.detail = `${test.detail ?? ""}${clip(text)}\n`;
  }

  #levelAt(indent: number): Level {
    const level = this.#levels.at(-1);
    if (level?.indent === indent) return level;
    if (this.#levels.length > DEEPEST || (level && level.indent > indent))
      throw new ReportError("has a subtest that never ends");
    const deeper = emptyLevel(indent);
    this.#levels.push(deeper);
    return deeper;
  }

  #plan(indent: number, planned: number): void {
    // Scripts that append to one report write one stream after another.
    if (indent === 0 && this.#levels[0]?.planned !== undefined) this.#endStream();
    this.#levelAt(indent).planned = planned;
  }

  #point(indent: number, point: TestResult): void {
    const top = this.#levels[0];
    if (indent === 0 && top?.planned === top?.points && this.#levels.length === 1) this.#endStream();
    let children: TestResult[] = [];
    while ((this.#levels.at(-1)?.indent ?? 0) > indent) children = children.concat(this.#closeLevel());
    const level = this.#levelAt(indent);
    level.points++;
    if (point.title === "") {
      // Its number would change with every test that is added before it.
      point.title = `untitled test ${++level.untitled}`;
      if (point.status === "failed") point.detail = `It is number ${level.points} in the report.\n`;
    }
    for (const child of children) {
      child.suite.unshift(point.title);
      if (point.status === "skipped") child.status = "skipped";
      level.tests.push(child);
    }
    const failsByItself = point.status === "failed" && children.every(({ status }) => status !== "failed");
    if (children.length === 0 || failsByItself) level.tests.push(point);
    this.#last = point;
    this.#afterPoint = true;
  }

  #closeLevel(): TestResult[] {
    const { planned, points = 0, tests = [] } = this.#levels.pop() ?? {};
    if (planned !== undefined && planned !== points)
      throw new ReportError(`plans ${planned} tests but holds ${points}`);
    return tests;
  }

  #endStream(): void {
    if (this.#levels.length > 1) throw new ReportError("is cut short inside a subtest");
    if (this.#levels[0]?.planned === undefined) throw new ReportError("is cut short: it has no plan (1..N)");
    for (const test of this.#closeLevel()) this.#report.addTest(test);
    this.#levels.push(emptyLevel(0));
    this.#streams++;
  }
}

export async function readTap(chunks: Chunks, report: Report): Promise<void> {
  const reader = new TapReader(report);
  await eachLine(chunks, (line) => reader.line(stripVTControlCharacters(line)));
  reader.end();
}
