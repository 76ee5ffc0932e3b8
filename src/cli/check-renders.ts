/** The result of `check` in each format, whether it is fresh or saved. */

import type { CheckResult } from '../core/result.ts';
import type { Assessment } from '../jobs/gates.ts';
import { checkText } from '../reports/check-text.ts';
import type { Renders } from './output.ts';

export function checkRenders(result: CheckResult, assessment: Assessment, json: string): Renders {
  return {
    json: () => json,
    text: (style) => checkText(result, assessment, style),
    digest: async () => (await import('../reports/digests/check.ts')).checkDigest(result, assessment),
    page: { job: 'check', result },
  };
}
