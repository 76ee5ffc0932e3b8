/** Fits a result into a model's context, and says what it has left out. */

import { cutTo } from '../reports/words.ts';
import type { Answer } from './shapes.ts';

/** As JSON. A client may show both that and the structured result, and some warn at 10,000 tokens. */
export const MOST_CHARACTERS = 12_000;
const MOST_ENTRIES = 25;
const MOST_NOTES = 8;
const LONGEST_TEXT = 500;
/** The tools that give these cut them themselves. */
const WHOLE = new Set(['prompt', 'code', 'promptFile', 'answerFile', 'file']);

/** Every list gets the same window, so that one `offset` pages through them all. `more` stands in for that advice. */
export function briefly(answer: Answer, offset = 0, more?: string): Answer {
  const { summary, partial, notes = [], cut = [], next, ...own } = answer;
  const distinct = [...new Set(notes)];
  for (let size = MOST_ENTRIES; ; size--) {
    const told = [...cut];
    let isClipped = false;
    const clip = (key: string, value: unknown): unknown => {
      if (typeof value !== 'string' || value.length <= LONGEST_TEXT || WHOLE.has(key)) return value;
      isClipped = true;
      return cutTo(value, LONGEST_TEXT);
    };
    const windows = Object.entries(own).map(([name, value]) => {
      if (!Array.isArray(value)) return [name, value];
      const end = offset + size;
      if (value.length > end)
        told.push(
          `${name}: ${offset + 1} to ${end} of ${value.length} are shown. ${more ?? `For more, call again with offset ${end}.`}`,
        );
      return [name, value.slice(offset, end)];
    });
    const shownNotes = distinct.length > 0 ? distinct.slice(0, MOST_NOTES) : undefined;
    const body = JSON.stringify({ summary, partial, ...Object.fromEntries(windows), notes: shownNotes }, clip);
    if (body.length > MOST_CHARACTERS && size > 1) continue;
    if (distinct.length > MOST_NOTES)
      told.push(`notes: ${MOST_NOTES} of ${distinct.length} are shown. The command line shows all.`);
    if (isClipped)
      told.push(`Texts end in … after ${LONGEST_TEXT} characters. The command line's JSON has them whole.`);
    return { ...(JSON.parse(body) as Answer), ...(told.length > 0 && { cut: told }), next };
  }
}
