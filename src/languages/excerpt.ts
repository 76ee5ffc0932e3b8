/** Chosen lines of a file, with what a reader needs to follow them. It goes by indentation, so it suits any language. */

import type { Outline } from '../core/language.ts';
import type { LineRange } from '../core/source.ts';

const LONGEST_LINE = 400;
/** In lines: of what the chosen code uses, and of what that uses in turn. */
const LONGEST_DEFINITIONS = [80, 20];
const CLOSER = /^\s*[)\]}>]/;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?![\w$]))/;
const PREAMBLE = /^\s*(?:\/\/|\/\*|\*|#(?![\w$])|@)/;
const MODIFIERS =
  /^\s*(?:(?:export|default|declare|abstract|async|static|private|public|protected|readonly|get|set) +)*/;
const DECLARED =
  /^(?:(?:function\*?|class|interface|type|enum|const|let|var|def) +([\w$]+)|#?([\w$]+)[?!]?(?::[^=]+)? *=[^=>])/;
const FIELD = /\b(?:this|self)\.#?\w+\b(?!\()/g;
/** These run without being named. */
const IMPLICIT =
  /^(?:constructor|def (?:__init__|__post_init__|setUp\w*|setup_\w+)|before(?:Each|All)?|afterEach|(?:vi|jest)\.mock|pytestmark)\b/;

export function namesIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu));
}

export class Excerpt {
  readonly #lines: string[];
  readonly #outline: Outline;
  /** Indexes from 0, as are all in here. */
  readonly #chosen = new Set<number>();
  /** For each line, the one that opens the block around it, or -1. */
  readonly #parents: number[];
  /** By the line that names each. */
  readonly #functions: Map<number, LineRange>;

  constructor(text: string, outline: Outline) {
    this.#lines = text.split(/\r?\n/);
    this.#outline = outline;
    this.#functions = new Map(outline.functions.map(({ lines }) => [this.#codeFrom(lines.first - 1), lines]));
    const open: number[] = [];
    this.#parents = this.#lines.map((line, at) => {
      if (line.trim() === '' || PREAMBLE.test(line) || CLOSER.test(line)) return open.at(-1) ?? -1;
      while (open.length > 0 && this.#indentOf(open.at(-1)!) >= this.#indentOf(at)) open.pop();
      open.push(at);
      return open.at(-2) ?? -1;
    });
  }

  textOf({ first, last }: LineRange): string {
    return this.#lines.slice(first - 1, last).join('\n');
  }

  /** With the comments above, and the lines that open the blocks around. */
  add({ first, last }: LineRange): void {
    for (let at = first - 1; at < Math.min(last, this.#lines.length); at++) this.#chosen.add(at);
    for (let at = first - 2; at >= 0 && PREAMBLE.test(this.#lines[at]!); at--) this.#chosen.add(at);
    for (let at = this.#parents[this.#codeFrom(first - 1)] ?? -1; at !== -1; at = this.#parents[at]!)
      this.#chosen.add(at);
  }

  /** The top-level statement around a line. */
  statementAt(line: number): LineRange {
    const parent = this.#parents[line - 1] ?? -1;
    return parent === -1 ? this.#blockAt(line - 1, Infinity) : this.statementAt(parent + 1);
  }

  /** The name that the statement around a line declares, if any. */
  declaredAt(line: number): string | undefined {
    const parent = this.#parents[line - 1] ?? -1;
    return this.#declaredBy(line - 1) ?? (parent === -1 ? undefined : this.declaredAt(parent + 1));
  }

  /** Adds the imports, and about so many lines of what the chosen ones refer to, nearest first. */
  complete(budget: number): void {
    const most = this.#chosen.size + budget;
    for (const [depth, longest] of LONGEST_DEFINITIONS.entries()) {
      const lines = [...this.#chosen].map((at) => this.#lines[at]!);
      const code = lines.filter((line) => !COMMENT.test(line)).join('\n');
      // Another object's member is no name of this file.
      const used = namesIn(code.replaceAll(/(?<!\b(?:this|self|cls)|\.\.)\.[\w$]+/g, ''));
      const fields = new Set(depth === 0 ? code.match(FIELD) : []);
      const wanted = this.#lines.flatMap((_, at) =>
        this.#isWanted(at, used, fields) ? this.#blockAt(at, longest) : [],
      );
      // Short ones first, so that a long one does not crowd out the constants.
      for (const block of wanted.toSorted((a, b) => a.last - a.first - (b.last - b.first)))
        if (this.#chosen.size < most) this.add(block);
    }
    for (const lines of this.#outline.imports) this.add(lines);
    for (let at = 0; /^\s*\/[/*]|^\s*\*/.test(this.#lines[at] ?? ''); at++)
      if (/@(?:vitest|jest)-environment/.test(this.#lines[at]!)) this.#chosen.add(at);
  }

  print({ isNumbered }: { isNumbered: boolean }): string {
    const chosen = [...this.#chosen].toSorted((a, b) => a - b);
    return chosen
      .flatMap((at, nth) => {
        const skipped = this.#lines.slice(nth === 0 ? at : chosen[nth - 1]! + 1, at);
        const gap = skipped.length === 0 ? [] : [skipped.some((line) => line.trim() !== '') ? '…' : ''];
        const line = this.#lines[at]!;
        const shown = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
        return [...gap, isNumbered ? `${at + 1}| ${shown}`.trimEnd() : shown];
      })
      .join('\n');
  }

  /** A method that shares a field with the chosen lines is how a test sets or sees that field. */
  #isWanted(at: number, used: Set<string>, fields: Set<string>): boolean {
    const parent = this.#parents[at]!;
    if (this.#chosen.has(at) || (parent !== -1 && !this.#chosen.has(parent))) return false;
    if (IMPLICIT.test(this.#lines[at]!.replace(MODIFIERS, '')) || used.has(this.#declaredBy(at) ?? '')) return true;
    const own = parent === -1 ? undefined : this.#functions.get(at);
    return own !== undefined && (this.textOf(own).match(FIELD) ?? []).some((field) => fields.has(field));
  }

  #declaredBy(at: number): string | undefined {
    const code = this.#lines[at]!.replace(MODIFIERS, '');
    const [, declared, assigned] = DECLARED.exec(code) ?? [];
    return declared ?? assigned ?? (this.#functions.get(at) && /[\w$]+/.exec(code)?.[0]);
  }

  #blockAt(start: number, longest: number): LineRange {
    const indent = this.#indentOf(start);
    let last = start;
    for (let at = start + 1; at < Math.min(this.#lines.length, start + longest); at++) {
      const line = this.#lines[at]!;
      if (line.trim() === '') continue;
      if (this.#indentOf(at) < indent || (this.#indentOf(at) === indent && !CLOSER.test(line))) break;
      last = at;
    }
    return { first: start + 1, last: last + 1 };
  }

  /** Past any decorators, whose parent is not that of what they decorate. */
  #codeFrom(at: number): number {
    return PREAMBLE.test(this.#lines[at] ?? '') ? this.#codeFrom(at + 1) : at;
  }

  #indentOf(at: number): number {
    return this.#lines[at]!.search(/\S/);
  }
}
