/** The HTML report: one file that loads nothing. */

import type { MatrixResult } from '../../core/matrix.ts';
import type { CheckResult } from '../../core/result.ts';
import type { HardenResult } from '../../jobs/harden.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import type { Digest } from '../digest.ts';
import { markup } from './markup.ts';

/** A job's own result, which is shown in place of its digest's remarks. `report` gives that of `check`. */
export type Page =
  | { job: 'check'; result: CheckResult }
  | { job: 'harden'; result: HardenResult }
  /** `root` is the project's, where the screenshots of findings are read. */
  | { job: 'hunt'; result: HuntResult; root: string }
  | { job: 'matrix'; result: MatrixResult };

export function htmlOf(digest: Digest, _page?: Page): string {
  const remarks = digest.remarks.map(({ title }) => markup`<li>${title}</li>`);
  return markup`<!doctype html><meta charset="utf-8"><title>testbite ${digest.job}</title><h1>${digest.headline}</h1><ul>${remarks}</ul>\n`
    .source;
}
