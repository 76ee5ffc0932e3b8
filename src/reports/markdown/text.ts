/**
 * Keeps the user's text as text in Markdown. A backslash is not enough: GitHub makes links of `@name`, `#1` and
 * addresses after it has read the escapes. Only in code does it leave them alone.
 */

import { visible } from '../plain.ts';
import { cutTo } from '../words.ts';

const MAX_WIDTH = 500;

/** A word or a number, amid punctuation that means nothing to Markdown. */
const WORD = /^[("']*(?:\$?\d+(?:[.,/]\d+)*%?|-{0,2}[\p{L}\p{N}][\p{L}\p{M}\p{N}'-]*)[)"'.,:;?!]*$/u;
const SIGN = /^[>=/×→…›-]$/;
/** GitHub links these to an issue and to a commit. */
const REFERENCE = /\bGH-\d|\b[\da-f]{7,40}\b/i;
/** At the start of a line, these would open a list or a quotation. */
const OPENER = /^(?:\d+[.)]|[>=-])$/;

export function code(text: string): string {
  const fence = '`'.repeat(1 + longestTicks(text));
  const pad = fence.length > 1 || text === '' || (/^ .* $/s.test(text) && text.trim() !== '') ? ' ' : '';
  return fence + pad + visible(text) + pad + fence;
}

/** One line, in which whatever is not a plain word stands as code. */
export function prose(text: string): string {
  const runs: { isPlain: boolean; words: string[] }[] = [];
  for (const [at, word] of (clipped(text).match(/[^ ]+/g) ?? []).entries()) {
    const isPlain = (WORD.test(word) || SIGN.test(word)) && !REFERENCE.test(word) && !(at === 0 && OPENER.test(word));
    if (runs.at(-1)?.isPlain === isPlain) runs.at(-1)!.words.push(word);
    else runs.push({ isPlain, words: [word] });
  }
  return runs.map(({ isPlain, words }) => (isPlain ? words.join(' ') : punctuated(words.join(' ')))).join(' ');
}

/** The comma after a path is the sentence's. */
function punctuated(text: string): string {
  const [, body = text, mark = ''] = /^(.*[\p{L}\p{N})])([.,:;])$/su.exec(text) ?? [];
  return code(body) + mark;
}

/** As `prose`, for testbite's own sentences, which put commands between backticks. */
export function sentence(text: string): string {
  const parts = clipped(text).split(/(?<=^| )`([^`]+)`([.,:;]?)(?= |$)/);
  const shown = parts.map((part, at) => [prose(part), code(part), part][at % 3]!);
  return shown.reduce((line, part, at) => line + (line && part && at % 3 !== 2 ? ' ' : '') + part, '');
}

export function fenced(lines: string[], language = ''): string[] {
  const body = lines.map(clipped);
  const fence = '`'.repeat(Math.max(3, 1 + longestTicks(body.join('\n'))));
  return [fence + (/^\w+$/.test(language) ? language : ''), ...body, fence];
}

export function clipped(text: string): string {
  return cutTo(visible(text), MAX_WIDTH);
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
}
