/** Keeps a Markdown report within the 65,536 characters of a comment on GitHub. */

import { joinLines } from '../plain.ts';
import { plural } from '../words.ts';

/** In bytes, which are never fewer than characters. The rest is for headings, and for saying what was cut. */
const ROOM = 55_000;

export const WHOLE = 'The JSON report has them all.';

/** How many entries of each list fit. The lists take turns, so that a long one does not crowd out the others. */
export function fitting(lists: string[][][]): number[] {
  const counts = lists.map(() => 0);
  let left = ROOM;
  for (let turn = 0; counts.includes(turn); turn++) {
    for (const [at, entries] of lists.entries()) {
      const entry = counts[at] === turn ? entries[turn] : undefined;
      const size = entry ? Buffer.byteLength(joinLines(entry)) + 1 : Infinity;
      if (size > left) continue;
      left -= size;
      counts[at] = turn + 1;
    }
  }
  return counts;
}

/** For a report with no block of code, which may therefore end after any line. */
export function cutToFit(markdown: string): string {
  const lines = markdown.trimEnd().split('\n');
  const [kept = 0] = fitting([lines.map((line) => [line])]);
  if (kept === lines.length) return markdown;
  const cut = `… and ${plural(lines.length - kept, 'more line')} that did not fit. ${WHOLE}`;
  return `${[...lines.slice(0, kept), '', cut].join('\n')}\n`;
}
