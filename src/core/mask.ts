/**
 * The mask that stands for a secret. It is of ASCII letters, which are valid wherever a secret was: in a name, a
 * pattern or Python's bytes. No ordinary code spells the word this way.
 */

import type { Span } from './source.ts';

const WORD = 'rEdAcTeD';
const SHORTEST_PART = 5;
const PARTS = Array.from(WORD, (_, at) => WORD.repeat(2).slice(at, at + SHORTEST_PART));
const MASK = new RegExp(`${PARTS.join('|')}|(?<![A-Za-z])rEdA(?![A-Za-z])|redactedred|REDACTEDRED`);
/** Each whole mask. It may take in a few letters that follow. */
export const MASKS = /rEdA[rEdAcTeD]*/g;
const IN_ONE_LINE = /[^\r\n\u2028\u2029]+/g;

/** Whether a text holds a mask, or five letters from anywhere in one. */
export function hasMask(text: string): boolean {
  return MASK.test(text);
}

/** The spans may overlap, and come in any order. Line breaks stay. */
export function masked(text: string, spans: Span[]): string {
  const parts: string[] = [];
  let done = 0;
  for (const { start, end } of merged(spans)) {
    parts.push(
      text.slice(done, start),
      text.slice(start, end).replaceAll(IN_ONE_LINE, ({ length }) => ''.padEnd(length, WORD)),
    );
    done = end;
  }
  return parts.join('') + text.slice(done);
}

function merged(spans: Span[]): Span[] {
  const whole: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = whole.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else whole.push({ start, end });
  }
  return whole;
}

/** Whether `shown` may be `text` with some of it masked. */
export function mayStandFor(shown: string, text: string): boolean {
  if (shown === text) return true;
  if (shown.length !== text.length || !hasMask(shown)) return false;
  const blanked = shown.replaceAll(MASKS, ({ length }) => '\0'.repeat(length));
  return blanked.split('').every((unit, at) => unit === '\0' || unit === text[at]);
}
