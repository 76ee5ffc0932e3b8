/** Shows the classifier a failing test of a function, with nothing of the function's body. */

import { join } from 'node:path';
import type { Finding } from '../../../core/finding.ts';
import type { Exhibit } from '../../../hunt/triage/classifier.ts';
import { wordsIn } from '../../../hunt/triage/text.ts';
import type { Veil } from '../../../hunt/veil.ts';
import { ORDINARY_WORDS } from '../../../hunt/veil/words.ts';
import { textOf } from '../../../project/source.ts';
import { shownTo } from './cases.ts';
import type { Suspect } from '../triage.ts';

export interface Accused {
  finding: Finding;
  suspect: Suspect;
}

export function exhibitOf({ finding, suspect }: Accused, veil: Veil, root: string): Exhibit {
  const { requirement, failure, expected, actual, counterexample } = finding;
  const { seen } = suspect.ruling;
  const test = suspect.mode === 'assumptions' ? withoutCode(finding.test, suspect, root) : finding.test;
  // A value that differs from run to run would make a new request of each.
  const texts = seen!.failures.map(({ thrown, message }) =>
    JSON.stringify([thrown?.text ?? message, thrown?.compared]),
  );
  const isSteady = new Set(texts.slice(0, 2)).size === 1;
  const details = Object.entries({ Input: counterexample, ...(isSteady && { Expected: expected, Actual: actual }) });
  const lines = [failure, ...details.flatMap(([label, text]) => (text === undefined ? [] : `${label}: ${text}`))];
  const veiled = (text: string): string => veil(text, test, shownTo(suspect));
  // An assumption is a model's account of the code, and may quote it.
  const cited = requirement?.origin === 'inferred' ? { ...requirement, text: veiled(requirement.text) } : requirement;
  return { test, requirement: cited, failure: lines.map(veiled).join('\n') };
}

/** A writer that has read the code may have copied from it. */
function withoutCode({ file, text }: Finding['test'], suspect: Suspect, root: string): Finding['test'] {
  const { target, facade, style } = suspect;
  const known = wordsIn([shownTo(suspect), facade.importFrom(file, style), style.sample].join('\n'));
  const inCode = wordsIn(textOf(join(root, target.file)));
  const isOfCode = (word: string): boolean =>
    inCode.has(word) && !known.has(word) && !ORDINARY_WORDS.has(word.toLowerCase());
  return { file, text: text.replaceAll(/[\p{L}\p{N}_$]{3,}/gu, (word) => (isOfCode(word) ? '…' : word)) };
}
