/** `testbite harden`: runs the job and presents what it delivers. */

import { hardenExitCode } from '../jobs/exit-codes.ts';
import { hasRedTests } from '../jobs/gates.ts';
import { harden, modesOf } from '../jobs/harden.ts';
import { keepingJob, settleJob } from '../jobs/resume.ts';
import { openProject } from '../project/project.ts';
import { hardenJson } from '../reports/harden-json.ts';
import { hardenText } from '../reports/harden-text.ts';
import { keepHardened } from '../reports/last-report.ts';
import type { HardenRequest } from './harden-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runHarden(
  { options, allowFailing, presentation }: HardenRequest,
  words: string[],
): Promise<number> {
  const project = await openProject(process.cwd());
  const isResumable = !options.dryRun && modesOf(project, options).some((mode) => mode !== 'witness');
  return supervise({
    flagged: 'survived',
    job: (hooks) => harden(project, { ...options, ...(isResumable ? keepingJob(project, words, hooks) : hooks) }),
    async finish(result) {
      const { before, model } = result;
      keepHardened(result, project);
      const isRed = hasRedTests(before, { allowFailing });
      if (isResumable && model) settleJob(project, words, model.account, result.stopped !== undefined || isRed);
      await present(presentation, {
        json: () => hardenJson(result),
        text: (style) => hardenText(result, isRed, style),
        digest: async () => (await import('../reports/digests/harden.ts')).hardenDigest(result, isRed),
        page: { job: 'harden', result },
      });
      return hardenExitCode(result, isRed);
    },
  });
}
