/** Finds the body of a private key, however the code that holds it has cut it into lines and strings. */

import type { Span } from '../core/source.ts';

const HEADER = /BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?[ -]{0,6}|Private-Lines: \d+/g;
/** What may lie between two lines of a key: escapes, quotes, joining marks, a comment's or a diff's margin, and fields. */
const BETWEEN =
  /(?:\\+[nrt]|\b[bru](?=['"])|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\'"]{0,80}|[+/]{1,2}(?![A-Za-z\d+/=])|^E |^ *\d+ ?\||[\s'"`,\\*#>|()]|-(?!-)){0,400}/my;
const LINE = /[A-Za-z\d+/=]+/y;
const FOOTER = /-{4,5} ?END/y;
const FULL_LINE = 16;

export function privateKeySecrets(text: string): Span[] {
  const spans: Span[] = [];
  let at = 0;
  const take = (pattern: RegExp): number => {
    pattern.lastIndex = at;
    const length = pattern.exec(text)?.[0].length ?? 0;
    at += length;
    return length;
  };
  for (const { 0: header, index } of text.matchAll(HEADER)) {
    if (index < at) continue;
    at = index + header.length;
    let short: Span[] = [];
    // A short line is a word of the code that follows, unless the key goes on or ends after it.
    for (take(BETWEEN); short.length <= 2; take(BETWEEN)) {
      if (take(FOOTER) > 0) {
        spans.push(...short.filter(({ start }) => spans.length > 0 && start - spans.at(-1)!.end < 400));
        break;
      }
      const length = take(LINE);
      if (length === 0) break;
      const line = { start: at - length, end: at };
      if (length < FULL_LINE || !/[\d+/]|[A-Z]{3}/.test(text.slice(line.start, at))) short.push(line);
      else {
        spans.push(line);
        short = [];
      }
    }
  }
  return spans;
}
