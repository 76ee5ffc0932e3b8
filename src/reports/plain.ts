/** Keeps the user's text as text: nothing in it may move a terminal's cursor, or command a CI runner. */

import { stripVTControlCharacters } from 'node:util';

/** Control characters, line separators, and the marks that reorder what is shown. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\p{Bidi_Control}]/gu;

/** For source and file names, where an odd character is a fact to show. The result is one line. */
export function visible(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

/** For messages, where escape sequences are only some other tool's colours. */
export function messageLines(message: string): string[] {
  return stripVTControlCharacters(message)
    .trim()
    .split(/\r?\n/)
    .map((line) => visible(line.replaceAll('\t', '  ')).trimEnd());
}

/** GitHub Actions obeys a line that starts with `::`, even after spaces, and `##[` anywhere in one. Azure has `##vso[`. */
export function joinLines(lines: string[]): string {
  return lines.map((line) => `${line.replace(/^(\s*)::/, '$1\\::').replace(/(##\w*)\[/g, '$1\\[')}\n`).join('');
}

/** Escapes what `JSON.stringify` leaves for a terminal or a CI runner to act on. It parses to the same value. */
export function printJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(/[\u007F-\u009F\p{Bidi_Control}]|#(?=#\w*\[)/gu, unicodeEscape)}\n`;
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
