/** Source text, and the ways to point into it. */

export interface Source {
  /** Relative to the project's root, with forward slashes. */
  file: string;
  /** As saved, less a byte-order mark, and with a line feed for each lone carriage return. */
  text: string;
  /** For Python: the project's interpreter, whose own parser reads the file. */
  interpreter?: string;
}

/** UTF-16 offsets into a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Lines count from 1, and both ends are inclusive. */
export interface LineRange {
  first: number;
  last: number;
}

export type Lines = LineRange[] | 'all';

/** Lines and columns count from 1; columns are in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export function overlaps(lines: Lines, range: LineRange): boolean {
  return lines === 'all' || lines.some(({ first, last }) => first <= range.last && range.first <= last);
}

export function hasLine(lines: Lines, line: number): boolean {
  return overlaps(lines, { first: line, last: line });
}

/** Both languages end a line at a lone carriage return, and read it as a line feed even in a string. No offset moves. */
export function withoutLoneReturns(text: string): string {
  return text.replaceAll(/\r(?!\n)/g, '\n');
}

/** The line that names a script's interpreter, with its ending. Empty when there is none. */
export function shebangOf(text: string): string {
  return /^#!.*\r?\n/.exec(text)?.[0] ?? '';
}

/** Converts between offsets and positions. A line ends at a line feed. */
export class LineIndex {
  readonly #starts = [0];

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
  }

  position(offset: number): Position {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.#starts[low]! + 1 };
  }

  /** `undefined` when the text has no such line. */
  offset({ line, column }: Position): number | undefined {
    const start = this.#starts[line - 1];
    return start === undefined ? undefined : start + column - 1;
  }

  lines({ start, end }: Span): LineRange {
    return { first: this.position(start).line, last: this.position(Math.max(start, end - 1)).line };
  }
}
