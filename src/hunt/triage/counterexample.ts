/** Reads the shrunk input of a failed property from the words of fast-check or Hypothesis. */

import type { Failure } from '../../core/run.ts';

/** As the arguments of a call. What Hypothesis has drawn in the test follows, a line for each. */
export function counterexampleOf({ thrown }: Failure): string | undefined {
  const { example } = thrown ?? {};
  if (example === undefined) return undefined;
  if (example.startsWith('Counterexample: '))
    return example.slice('Counterexample: '.length).replace(/^\[(.*)\]$/, '$1');
  const [, given = '', draws = ''] = /\(([^]*?)\)((?:\nDraw .*)*)$/.exec(example) ?? [];
  const lines = given
    .split('\n')
    .map((line) => line.trim().replace(/(?:^|, {2})# [^'"]*$/, (comment) => (comment.startsWith(',') ? ',' : '')))
    .filter((line) => line !== '' && !/^self=|^\w+=data\(\.\.\.\),$/.test(line));
  const call = lines.reduce(
    (text, line) => (/^[)\]}]/.test(line) ? text.replace(/, $/, '') : text) + line.replace(/,$/, ', '),
    '',
  );
  return (call.replace(/, $/, '') + draws).trim() || undefined;
}
