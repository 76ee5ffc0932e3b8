/** Cuts a paragraph into sentences, each with the line on which it starts. */

import { withoutCode } from './inline.ts';
import type { Line } from './lines.ts';

const END = /[.!?][)"'”’*_\]]{0,4} {1,4}(?=\S)|[。！？](?=.)/g;
const ABBREVIATION = /(?:\b(?:vs|cf|viz|eg|ie|approx|incl|excl|resp|fig|ex|mr|mrs|dr|al)|\b\p{L}\.\p{L}|\.|\s)$/iu;
/** These also end sentences, so the next word decides. */
const DOUBTFUL = /\b(?:etc|no|min|max|sec|inc|ltd)$/i;
const NARROWEST_MARGIN = 56;
const UNFINISHED =
  /[-,;:(.]$|\b(?:an?|the|of|to|in|on|as|by|for|with|from|and|or|is|are|if|than|that|new|returns?|throws?|raises?)$/i;
const ENCLOSED = /\([^()]{1,300}\)|(?<!\w)"[^"]{1,120}"(?!\w)|“[^“”]{1,120}”|(?<!\w)'[^']{1,40}'(?!\w)/g;

export function joined(lines: Line[]): Line {
  return { text: lines.map(({ text }) => text.trim()).join(' '), line: lines[0]!.line };
}

export function sentencesOf(lines: Line[]): Line[] {
  const { text } = joined(lines);
  // The last marks of an aside or a quotation stay in sight, since they may end the sentence around it.
  const seen = withoutCode(text).replaceAll(ENCLOSED, (part) =>
    part.length < 6 ? '\0'.repeat(part.length) : part.slice(0, -2).replaceAll(/[.!?]/g, '\0') + part.slice(-2),
  );
  const ends = [...seen.matchAll(END)].filter((end) => endsSentence(seen, end));
  const cuts = new Set([0, ...ends.map((end) => end.index + end[0].length), ...unstoppedEnds(lines, seen)]);
  const starts = [...cuts].toSorted((a, b) => a - b);
  let row = 0;
  let nextRowAt = lines[0]!.text.trim().length + 1;
  return starts.map((start, index) => {
    while (start >= nextRowAt) nextRowAt += lines[++row]!.text.trim().length + 1;
    return { text: text.slice(start, starts[index + 1]).trim(), line: lines[row]!.line };
  });
}

/** Notes often have a statement on each line and no full stops. Such a line ends short of any margin. */
function unstoppedEnds(lines: Line[], seen: string): number[] {
  let next = 0;
  return lines.flatMap(({ text }) => {
    const row = text.trim();
    next += row.length + 1;
    const isEnded = row.length < NARROWEST_MARGIN && !UNFINISHED.test(row);
    return isEnded && /^ \p{Lu}\p{Ll}* \S/u.test(seen.slice(next - 1, next + 30)) ? [next] : [];
  });
}

function endsSentence(text: string, { index, 0: mark }: RegExpExecArray): boolean {
  if (!mark.endsWith(' ')) return true;
  const before = text.slice(Math.max(0, index - 12), index);
  if (ABBREVIATION.test(before)) return false;
  const isSure = mark.trim().length === 1 && !DOUBTFUL.test(before);
  return isSure || /[\p{Lu}`*_[]/u.test(text[index + mark.length]!);
}
