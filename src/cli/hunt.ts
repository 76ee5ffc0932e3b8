/** `testbite hunt`: runs the job and presents its findings. */

import { huntExitCode } from '../jobs/exit-codes.ts';
import { hunt } from '../jobs/hunt.ts';
import { assessHunt } from '../jobs/hunt/gate.ts';
import { keepingJob, settleJob } from '../jobs/resume.ts';
import { openProject } from '../project/project.ts';
import { huntReport } from '../reports/hunt-json.ts';
import { huntText } from '../reports/hunt-text.ts';
import { printJson } from '../reports/plain.ts';
import type { HuntRequest } from './hunt-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runHunt({ options, presentation }: HuntRequest, words: string[]): Promise<number> {
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'survived',
    job: (hooks) => hunt(project, { ...options, ...(options.dryRun ? hooks : keepingJob(project, words, hooks)) }),
    async finish(result) {
      const { account, stopped } = result;
      if (!options.dryRun) settleJob(project, words, account, stopped !== undefined);
      const gate = assessHunt(result, options.gateConfidence);
      await present(presentation, {
        json: () => printJson(huntReport(result, gate)),
        text: (style) => huntText(result, gate, style),
        digest: async () => (await import('../reports/digests/hunt.ts')).huntDigest(result, gate),
        page: { job: 'hunt', result, root: project.root },
      });
      return huntExitCode(result, gate);
    },
  });
}
