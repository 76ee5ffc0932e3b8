/** What lies within a line of prose: code spans, links and words. Repeats are bounded, to keep the time linear. */

import type { Span } from '../../core/source.ts';

const IMAGE = /!\[[^[\]]{0,200}\](?:\([^()]{0,500}\)|\[[^[\]]{0,100}\])?/g;
const LINK = /\[([^[\]]{0,200})\](?:\(([^()]{0,500})\)|\[([^[\]]{0,100})\])|`([^`<]{1,200})<([^<>`]{1,500})>`__?/g;

/** A run of backticks is closed by the next run of its length. */
export function codeSpans(text: string): Span[] {
  const runs = [...text.matchAll(/`+/g)].map(({ index, 0: run }) => ({ start: index, end: index + run.length }));
  const nextOfLength = new Map<number, number>();
  const closers = new Map<number, number | undefined>();
  for (let at = runs.length - 1; at >= 0; at--) {
    const length = runs[at]!.end - runs[at]!.start;
    closers.set(at, nextOfLength.get(length));
    nextOfLength.set(length, at);
  }
  const spans: Span[] = [];
  for (let at = 0; at < runs.length; at++) {
    const closer = closers.get(at);
    if (closer === undefined) continue;
    spans.push({ start: runs[at]!.start, end: runs[closer]!.end });
    at = closer;
  }
  return spans;
}

/** Of the same length, with a filler between the outer backticks of each code span. */
export function withoutCode(text: string): string {
  let hidden = '';
  for (const { start, end } of codeSpans(text)) {
    hidden += `${text.slice(hidden.length, start)}\`${'\0'.repeat(end - start - 2)}\``;
  }
  return hidden + text.slice(hidden.length);
}

/** Each link gives way to its label. */
export function unlinked(text: string): string {
  return text
    .replaceAll(IMAGE, '')
    .replaceAll(LINK, (whole, label?: string, _to?, reference?: string, rst?: string) =>
      reference !== undefined && /^\W|^\d+$/.test(label ?? '') && !label?.startsWith('`')
        ? whole
        : (label ?? rst ?? ''),
    );
}

/** Addresses, and the labels of links that are defined elsewhere. */
export function linksIn(text: string): string[] {
  const inline = [...text.matchAll(LINK)].map((link) => (link[2] ?? link[5])?.split(' ')[0] ?? (link[3] || link[1]!));
  const bare = [...text.matchAll(/\[([^[\]]{1,100})\](?![([])|`([^`<]{1,100})`_/g)];
  return [...inline, ...bare.map(([, label, rst]) => label ?? `#${rst}`)];
}

/** False for a badge, a line of a table of contents, or mere punctuation. */
export function saysSomething(text: string): boolean {
  const hidden = withoutCode(text);
  return /[\p{L}\p{N}\0]/u.test(
    hidden
      .replaceAll(IMAGE, '')
      .replaceAll(LINK, '')
      .replaceAll(/`\0{1,600}`__?/g, ''),
  );
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function identifiersOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** The same for `pretty-bytes`, `prettyBytes` and "Pretty bytes". */
export function folded(text: string): string {
  return wordsOf(text).join('').toLowerCase();
}

/** Less its middle, if it is longer than `most`. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most / 2)} … ${text.slice(-most / 2)}`.replaceAll(/\p{Cs}/gu, '');
}
