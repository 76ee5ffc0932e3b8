/** An edit as a diff of a few lines, however long the code that it touches. */

import { codeOnOneLine } from '../core/one-line.ts';
import type { Span } from '../core/source.ts';
import { visible } from './plain.ts';
import { paint, type TextOptions } from './style.ts';

const MAX_LINES = 4;
const MAX_WIDTH = 100;
/** How much of a long line is kept before the change. */
const LEAD = 30;

/** Shows the edit amid the whole lines that it touches. */
export function editDiff(text: string, span: Span, replacement: string, options: TextOptions): string[] {
  const lineEnd = text.indexOf('\n', span.end);
  const head = text.slice(text.slice(0, span.start).lastIndexOf('\n') + 1, span.start);
  const tail = text.slice(span.end, lineEnd === -1 ? undefined : lineEnd);
  return diff(head + text.slice(span.start, span.end) + tail, head + replacement + tail, options);
}

export function diff(before: string, after: string, options: TextOptions): string[] {
  const [removed, added] = dedent(changedLines(linesOf(before), linesOf(after)));
  // An edit may be padded, to keep the lines below it on their numbers.
  while (added.length > 1 && added.at(-1)!.trim() === '') added.pop();
  const change = sharedStart(removed[0] ?? '', added[0] ?? '');
  const side = (lines: string[]): string[] =>
    abridge(lines).map((line, index) => clip(line, index === 0 ? windowStart(change, removed[0], added[0]) : 0));
  return [
    ...side(removed).map((line) => paint('red', `- ${line}`.trimEnd(), options)),
    ...side(added).map((line) => paint('green', `+ ${line}`.trimEnd(), options)),
  ];
}

/** Code as one short line. */
export function excerpt(code: string): string {
  return clip(codeOnOneLine(code), 0, 60);
}

/** An edit as one short line. */
export function editLine({ original, replacement }: { original: string; replacement: string }): string {
  return `${excerpt(original)} → ${excerpt(replacement)}`;
}

type Sides = [removed: string[], added: string[]];

function linesOf(code: string): string[] {
  return code
    .replace(/\r$/, '')
    .split(/\r?\n/)
    .map((line) => visible(line.replaceAll('\t', '  ')));
}

function changedLines(before: string[], after: string[]): Sides {
  const first = sharedStart(before, after);
  if (first === before.length && first === after.length) return [before, after];
  const last = sharedStart(before.slice(first).toReversed(), after.slice(first).toReversed());
  return [before.slice(first, before.length - last), after.slice(first, after.length - last)];
}

function sharedStart(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

function dedent([removed, added]: Sides): Sides {
  const margins = [...removed, ...added].map((line) => line.search(/\S/)).filter((margin) => margin !== -1);
  const margin = margins.reduce((least, next) => Math.min(least, next), Infinity);
  return [removed.map((line) => line.slice(margin)), added.map((line) => line.slice(margin))];
}

function abridge(lines: string[]): string[] {
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES - 1), `… ${lines.length - MAX_LINES + 1} more lines`];
}

/** Both sides are cut at the same column, so that they still line up. */
function windowStart(change: number, removed = '', added = ''): number {
  const fits = Math.max(removed.length, added.length) <= MAX_WIDTH || change < MAX_WIDTH - LEAD;
  return fits ? 0 : change - LEAD;
}

function clip(line: string, start: number, width = MAX_WIDTH): string {
  const end = start + width;
  // A cut may fall between the halves of an emoji.
  const kept = line.slice(start, end).replace(/\p{Surrogate}/gu, '');
  return `${start > 0 ? '…' : ''}${kept}${end < line.length ? '…' : ''}`;
}
