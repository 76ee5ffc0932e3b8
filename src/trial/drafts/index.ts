/** Reads test files, a model's or the project's, as drafts. */

import type { AnswerPlacing, Draft, Placing, Unreadable } from './draft.ts';

/** The test file in a model's answer, with its properties seeded and its tests' names made unique. */
export function draftOfAnswer(_answer: string, _placing: AnswerPlacing): Promise<Draft | Unreadable> {
  throw new Error('not built');
}

/** A file as it is. With all its tests, `textWith` gives the same text. */
export function draftOfFile(_text: string, _placing: Placing): Promise<Draft | Unreadable> {
  throw new Error('not built');
}

/** A file with the tests of another added, and what they need. Nothing that it held changes, or runs differently. */
export function joined(_existing: string, _addition: string, _placing: Placing): Promise<string | Unreadable> {
  throw new Error('not built');
}
