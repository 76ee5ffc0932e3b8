/** How a file is laid out, in any language: its line ends and indentation, and where a long line breaks. */

import type { Span } from '../core/source.ts';

export interface Layout {
  lineEnd: string;
  indent: string;
  width: number;
  /** Whether the last item of a broken list gets a comma. */
  endsInComma: boolean;
  /** The strings and other literals of a statement, in which nothing may change. */
  literalsIn(code: string): Span[];
}

const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const MASK = '_';
/** Breaking shorter brackets would not make a line fit. */
const WORTH_BREAKING = 20;

interface Group extends Span {
  commas: number[];
}

export function layoutOf(sample: string, usualIndent: string): Pick<Layout, 'lineEnd' | 'indent'> {
  const indent = /(?:\{|^(?:async def|def|class) .*:)\r?\n+(\t| {2,8})[^\s*]/m.exec(sample)?.[1] ?? usualIndent;
  return { lineEnd: sample.includes('\r\n') ? '\r\n' : '\n', indent };
}

/** A statement as lines, at this depth. One that has line breaks of its own keeps them. */
export function linesFor(statement: string, depth: number, layout: Layout): string[] {
  const margin = layout.indent.repeat(depth);
  if (statement.includes('\n') || margin.length + statement.length <= layout.width) return [margin + statement];
  const masked = statement.split('');
  for (const { start, end } of layout.literalsIn(statement)) masked.fill(MASK, start, end);
  return broken(statement, masked.join(''), margin, layout);
}

function broken(text: string, masked: string, margin: string, layout: Layout): string[] {
  const group = margin.length + text.length > layout.width ? widestGroup(masked, 0, masked.length) : undefined;
  if (!group || group.end - group.start < WORTH_BREAKING) return [margin + text];
  const { start, end, commas } = group;
  const part = (from: number, to: number, indent: string, ending = ''): string[] => {
    const [first, last] = [from + masked.slice(from, to).search(/\S/), from + masked.slice(from, to).trimEnd().length];
    return broken(text.slice(first, last) + ending, masked.slice(first, last) + ending, indent, layout);
  };
  const inner = masked.slice(start + 1, end);
  // A comma would make a tuple of one, or end a block or a comprehension.
  const isList = (commas.length > 0 || masked[start] === '{') && !/;|\bfor\b|\breturn\b/.test(inner);
  const cuts = [start, ...(isList ? commas : [])].filter((at) => masked.slice(at + 1, end).trim() !== '');
  const items = cuts.flatMap((at, nth) => {
    const next = cuts[nth + 1];
    const addsComma = isList && layout.endsInComma && !inner.trimEnd().endsWith(',');
    return part(
      at + 1,
      next === undefined ? end : next + 1,
      margin + layout.indent,
      next === undefined && addsComma ? ',' : '',
    );
  });
  return [...part(0, start + 1, margin), ...items, ...part(end, text.length, margin)];
}

/** Of the brackets that open and close in this range. A lone list or object in a call stays beside its brackets. */
function widestGroup(masked: string, from: number, to: number): Group | undefined {
  const open: Group[] = [];
  let widest: Group | undefined;
  for (let at = from; at < to; at++) {
    const innermost = open.at(-1);
    if (CLOSERS[masked[at]!]) open.push({ start: at, end: at, commas: [] });
    else if (masked[at] === ',') innermost?.commas.push(at);
    else if (innermost && masked[at] === CLOSERS[masked[innermost.start]!]) {
      open.pop();
      if (at - innermost.start > (widest ? widest.end - widest.start : 0)) widest = { ...innermost, end: at };
    }
  }
  const isHug = widest?.commas.length === 0 && /^\([[{].*[\]}]\)$/.test(masked.slice(widest.start, widest.end + 1));
  return isHug ? widestGroup(masked, widest!.start + 1, widest!.end) : widest;
}

/** Puts lines into a text at an offset that starts a line or ends the text. Nothing else of it changes. */
export function inserted(text: string, at: number, lines: string[], { lineEnd }: Pick<Layout, 'lineEnd'>): string {
  if (lines.length === 0) return text;
  const before = text.slice(0, at);
  const closing = before === '' || before.endsWith('\n') ? '' : lineEnd;
  return before + closing + lines.join('\n').replaceAll(/\r?\n/g, lineEnd) + lineEnd + text.slice(at);
}

/** The offset at which the line after this offset's starts. */
export function nextLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end === -1 ? text.length : end + 1;
}
