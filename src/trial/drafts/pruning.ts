/** Finds the parts that some tests need, and takes the others out of the text as a person would. */

import { once } from '../../core/once.ts';
import type { Span } from '../../core/source.ts';
import { type Change, changed, lineStart, type Part, startsLine } from './reading.ts';

export class Pruner {
  readonly #text: string;
  readonly #parts: Part[];
  readonly #children = new Map<number | undefined, number[]>();
  readonly #fixed = new Set<number>();

  /** With `keepsSpare`, what no test ever needed stays, so that all the tests give the same text. */
  constructor(text: string, parts: Part[], keepsSpare: boolean) {
    this.#text = text;
    this.#parts = parts;
    for (const [at, { parent, role }] of parts.entries()) {
      once(this.#children, parent, () => []).push(at);
      if (role === 'fixed') this.#fixed.add(at);
    }
    const needed = this.neededBy(parts.flatMap(({ test }, at) => (test ? at : [])));
    for (const [at, { role }] of parts.entries())
      if (!needed.has(at) && (role === 'used' || keepsSpare)) this.#fixed.add(at);
  }

  /** These tests first. No other test is ever among them. */
  neededBy(tests: number[]): Set<number> {
    const fixedIn = (parent?: number): number[] =>
      this.#children.get(parent)?.filter((at) => this.#fixed.has(at)) ?? [];
    const needed = new Set([...tests, ...fixedIn()]);
    for (const at of needed) {
      const { parent, needs } = this.#parts[at]!;
      for (const other of [...needs, ...fixedIn(at), ...(parent === undefined ? [] : [parent])])
        if (!this.#parts[other]!.test) needed.add(other);
    }
    return needed;
  }

  textWith(tests: number[]): string {
    return changed(this.#text, cutsFor(this.#text, this.#parts, this.neededBy(tests)));
  }
}

/** What takes the other parts out of these `holders`. `undefined` is the file. */
export function cutsFor(text: string, parts: Part[], kept: Set<number>, holders = [undefined, ...kept]): Change[] {
  const families = new Map<number | undefined, Part[]>();
  for (const part of parts) once(families, part.parent, () => []).push(part);
  const gone = new Set(parts.filter((_, at) => !kept.has(at)));
  const [changes, statements]: [Change[], Span[]] = [[], []];
  for (const holder of holders) {
    const shaped = (shape: Part['shape']): Part[] => families.get(holder)?.filter((part) => part.shape === shape) ?? [];
    const dropped = shaped('statement').filter((part) => gone.has(part));
    const filler = holder === undefined ? undefined : parts[holder]!.filler;
    if (filler !== undefined && dropped.length === shaped('statement').length)
      changes.push({ ...dropped.shift()!, text: filler });
    statements.push(...dropped);
    changes.push(...shaped('prefix').flatMap((part) => (gone.has(part) ? { ...part, text: '' } : [])));
    changes.push(...withoutItems(text, shaped('item'), gone));
  }
  return [...changes, ...withoutLines(text, statements)];
}

/** Of a list of which something stays. Each goes with one comma. */
export function withoutItems(text: string, items: Span[], dropped: ReadonlySet<Span>): Change[] {
  const lines = items.map(({ start, end }) => {
    const rest = startsLine(text, start) ? /^,[ \t]*(?:(?:\/\/|#).*)?\r?\n/.exec(text.slice(end)) : null;
    return rest && { start: lineStart(text, start), end: end + rest[0].length, text: '' };
  });
  // Where each has a line of its own, the comment beside it goes too.
  if (lines.every((line) => line !== null)) return lines.filter((_, at) => dropped.has(items[at]!));
  const lastKept = items.findLastIndex((item) => !dropped.has(item));
  return items.flatMap((item, at) => {
    if (!dropped.has(item)) return [];
    return at < lastKept
      ? { start: item.start, end: items[at + 1]!.start, text: '' }
      : { start: items[at - 1]?.end ?? item.start, end: item.end, text: '' };
  });
}

/** Takes out statements or comments with their lines. Of the gaps around them, one stays. */
export function withoutLines(text: string, spans: Span[]): Change[] {
  const runs: (Span & { gaps: string[] })[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    const between = last && text.slice(last.end, start);
    if (last && between?.trim() === '') Object.assign(last, { end, gaps: [...last.gaps, emptyLinesIn(between)] });
    else runs.push({ start, end, gaps: [] });
  }
  return runs.map(({ start, end, gaps }) => {
    const [from, to] = [text.slice(0, start).trimEnd().length, text.length - text.slice(end).trimStart().length];
    const [before, after] = [text.slice(from, start), text.slice(end, to)];
    const endsLine = after.includes('\n') || to === text.length;
    if (!endsLine) return { start, end: to, text: '' };
    if (!startsLine(text, start)) return { start: from, end, text: '' };
    const [above, below] = [emptyLinesIn(before), emptyLinesIn(after)];
    const widest = [above, below, ...gaps].reduce((a, b) => (b.length > a.length ? b : a));
    const isLast = to === text.length || text[to] === '}';
    const isFirst = from === 0 || /[{:]/.test(text[from - 1]!);
    return {
      start: from === 0 ? 0 : from + before.indexOf('\n') + 1,
      end: to === text.length ? to : lineStart(text, to),
      text: isLast ? below : isFirst ? above : widest,
    };
  });
}

function emptyLinesIn(gap: string): string {
  return gap.slice(gap.indexOf('\n') + 1, gap.lastIndexOf('\n') + 1);
}
