/** Which statement each comment belongs to, and what the comments of a test say. */

import { textOnOneLine } from '../../core/one-line.ts';
import type { Span } from '../../core/source.ts';
import { marginAt, type Part, type Reading, startsLine } from './reading.ts';

/** These speak to a tool about the whole file, or all that follows. */
const FILE_PRAGMA =
  /^#!|^\/\/\/|@(?:vitest|jest)-environment|@jsx|@ts-(?:no)?check|lint-(?:disable|enable|env)(?!-)|^\/\*\s*globals? |coding[:=]|^#\s*(?:ruff|flake8|mypy|pyright|pylint|fmt):/;
const LINE_PRAGMA = /^(?:testbite:|@ts-|(?:es|ox)lint-|(?:prettier|biome|oxfmt)-ignore|noqa\b|type: ignore)/;
const LONGEST_SENTENCE = 300;

export class Comments {
  readonly #text: string;
  readonly #all: Span[];
  /** By the offset of what follows them. */
  readonly #before = new Map<number, Span>();
  readonly #starts = new Map<number, Span>();

  constructor(text: string, comments: Span[]) {
    this.#text = text;
    this.#all = comments.filter(({ start, end }) => !FILE_PRAGMA.test(text.slice(start, end)));
    for (const comment of this.#all) {
      this.#starts.set(comment.start, comment);
      if (startsLine(text, comment.start)) this.#before.set(this.#past(/\s*/y, comment.end), comment);
    }
  }

  /** Those directly above an offset, in order. With `isDetached`, also those beyond empty lines. */
  above(offset: number, isDetached = false): Span[] {
    const found: Span[] = [];
    for (let at = offset, one; (one = this.#before.get(at)); at = one.start) {
      if (!isDetached && /\n\s*\n/.test(this.#text.slice(one.end, at))) break;
      found.unshift(one);
    }
    return found;
  }

  /** Those that open the body of a test. */
  opening({ start, end }: Span): Span[] {
    const first = this.#all.find((one) => one.start > start && one.end < end);
    const isFirst = first && /^[^\n]*[{:]\s*$/.test(this.#text.slice(start, first.start));
    if (!isFirst) return [];
    const found: Span[] = [];
    for (let one: Span | undefined = first; one; one = this.#starts.get(this.#past(/[ \t\r]*\n[ \t]*/y, one.end)))
      found.push(one);
    return found;
  }

  /** The statement with the comments above it, beside it, and further in below it, where they end a Python block. */
  around({ start, end }: Span): Span {
    const beside = this.#starts.get(this.#past(/[ \t]*/y, end));
    const isFurtherIn = (one: Span): boolean =>
      marginAt(this.#text, one.start).length > marginAt(this.#text, start).length;
    let last = beside?.end ?? end;
    for (let one; (one = this.#starts.get(this.#past(/\s*/y, last))) && isFurtherIn(one);) last = one.end;
    const above = this.above(start).filter((one) => !isFurtherIn(one));
    return { start: above[0]?.start ?? start, end: last };
  }

  /** Without their marks, a line for a line. */
  wordsOf(comments: Span[]): string {
    const bare = ({ start, end }: Span): string => {
      const comment = this.#text.slice(start, end);
      return comment.startsWith('/*')
        ? comment.replaceAll(/^\/\*+|\*+\/$|^[ \t]*\*(?!\/)/gm, '')
        : comment.replace(/^(?:\/\/+|#+)/, '');
    };
    return trimmedLines(comments.map(bare).join('\n'));
  }

  #past(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.#text) ? pattern.lastIndex : offset;
  }
}

/** The same parts with their comments, and then a part for each heading, which stays while anything under it does. */
export function withComments({ parts }: Reading, comments: Comments): Part[] {
  const headings: Part[] = [];
  const lastHeading = new Map<number | undefined, number>();
  const lastEnd = new Map<number | undefined, number>();
  const widened = parts.map((part, at): Part => {
    if (part.shape !== 'statement') return part;
    const span = comments.around(part);
    const previousEnd = lastEnd.get(part.parent) ?? 0;
    lastEnd.set(part.parent, span.end);
    // What opens a file is about the file.
    if (at === 0) return { ...part, start: part.test ? span.start : part.start, end: span.end };
    const detached = comments.above(span.start, true).filter(({ start }) => start >= previousEnd);
    if (detached.length > 0) {
      lastHeading.set(part.parent, parts.length + headings.length);
      const { start, end } = { start: detached[0]!.start, end: detached.at(-1)!.end };
      headings.push({ start, end, role: 'used', shape: 'statement', parent: part.parent, needs: [] });
    }
    const heading = lastHeading.get(part.parent);
    return { ...part, ...span, needs: heading === undefined ? part.needs : [...part.needs, heading] };
  });
  return [...widened, ...headings];
}

export function trimmedLines(text: string): string {
  return text.replaceAll(/[ \t\r]*\n[ \t]*/g, '\n').trim();
}

/** The first paragraph that is meant for a person, on one line. Empty when there is none. */
export function sentenceIn(notes: string): string {
  const lines = notes.split('\n').filter((line) => !LINE_PRAGMA.test(line));
  const prose = lines.map((line) => line.replaceAll(/^[-=*─]{3,}|[-=*─]{3,}$/g, '').trim()).join('\n');
  const [paragraph = ''] = prose.trim().split('\n\n', 1);
  const letters = Array.from(textOnOneLine(paragraph.replaceAll(/\s+/g, ' ')));
  return letters.slice(0, LONGEST_SENTENCE).join('') + (letters.length > LONGEST_SENTENCE ? '…' : '');
}
