/** The log of catches, as text and as JSON. */

import type { CatchesResult } from '../jobs/catches.ts';
import { findingRows, requirementJson, row, unitWords } from './finding-rows.ts';
import { printJson, visible } from './plain.ts';
import type { CatchesReport } from './shapes/review.ts';
import { indent, page, paint, type TextOptions } from './style.ts';
import { VERSIONS } from './versions.ts';

const EMPTY = 'No catches yet. `testbite hunt` logs each finding that reaches its gate, or a confidence of 0.8.';

export function catchesText(result: CatchesResult, options: TextOptions): string {
  const entries = result.catches.map((one) => {
    const { date, id, unit, sentence, failure, expected, model, commit } = one;
    const title = paint('cyan', visible(unitWords(unit)), options);
    return [
      `${date.slice(0, 10)}  ${title}  ${paint('dim', visible(id), options)}`,
      ...indent([
        ...row('Test', sentence, options),
        ...row('Failure', expected === undefined || options.verbose ? failure : undefined, options),
        ...findingRows(one, options),
        ...row('Found by', commit === null ? model : `${model}, at ${commit.slice(0, 10)}`, options),
      ]),
    ];
  });
  return page([...entries, [countLine(result), ...result.notes.map(visible)]]);
}

export function countLine({ catches: { length }, file }: CatchesResult): string {
  return length === 0 ? EMPTY : `${length} ${length === 1 ? 'catch' : 'catches'} in ${visible(file)}.`;
}

export function catchesJson({ catches, notes }: CatchesResult): string {
  return printJson({
    testbite: VERSIONS,
    catches: catches.map((one) => ({
      ...one,
      key: undefined,
      fingerprint: undefined,
      requirement: requirementJson(one.requirement),
    })),
    notes,
  } satisfies CatchesReport);
}
