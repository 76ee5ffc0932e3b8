/** The JSON report of `review`. */

import { REPORT_FORMAT_VERSION, VERSION } from '../core/version.ts';
import type { ReviewResult } from '../jobs/review.ts';
import { printJson } from './plain.ts';

export function reviewJson({ deeds, waiting, notes }: ReviewResult): string {
  return printJson({
    testbite: { version: VERSION, formatVersion: REPORT_FORMAT_VERSION },
    done: deeds.map(({ item: { id, kind, name, file }, action, outcome, reason, remedy, finding }) => {
      return { id, action, kind, name, file, outcome, reason, remedy, finding };
    }),
    waiting: waiting.map(({ id, kind, name, file, sentence, text, mutants, failure, outdated, attempt }) => {
      const kills = (kind === 'delivered' ? mutants : []).map(({ id, file, line, column, original, replacement }) => {
        return { id, file, line, column, original, replacement };
      });
      return { id, kind, name, file, sentence, text, kills, failure, outdated, edit: attempt };
    }),
    notes,
  });
}
