/** What a job that ends with no result leaves for CI, which would otherwise find no report or an old one. */

import { existsSync } from 'node:fs';
import type { Digest } from '../reports/digest.ts';
import { present, type Presentation } from './output.ts';

/** `text` is what went to stderr. */
export async function presentFailure(
  { command, presentation }: { command: string; presentation: Presentation },
  text: string,
): Promise<void> {
  // An old SARIF file would be uploaded as this run's. Any other old report may still be of use.
  const outputs = presentation.outputs.filter(
    ({ file, format }) => format === 'sarif' || (['markdown', 'html'].includes(format) && !existsSync(file)),
  );
  const [cause = '', ...rest] = text.replace(/^testbite: /, '').split('\n');
  const more = rest.join('\n').trim();
  const details = more ? [{ label: 'Details', text: more }] : [];
  const digest: Digest = {
    job: command === 'report' ? 'check' : command,
    headline: 'The command ended with no result.',
    figures: [],
    gates: [],
    remarks: [{ rule: 'failure', level: 'error', fingerprint: '', title: cause, details }],
    notes: [],
    isPartial: true,
  };
  const format = ['github', 'sarif'].includes(presentation.format) ? presentation.format : 'text';
  await present({ ...presentation, format, outputs }, { text: () => '', json: () => '', digest: () => digest }).catch(
    () => {
      // The first failure is the one to tell of.
    },
  );
}
