/** `testbite verify`: runs the job and presents its replays. */

import { exitCodeOf } from '../jobs/verify/outcome.ts';
import { verify } from '../jobs/verify.ts';
import { openProject } from '../project/project.ts';
import { verifyJson, verifyText } from '../reports/verify.ts';
import type { VerifyRequest } from './verify-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runVerify({ options, presentation }: VerifyRequest): Promise<number> {
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'disagreed',
    job: (hooks) => verify(project, { ...options, ...hooks }),
    async finish(result) {
      await present(presentation, {
        json: () => verifyJson(result),
        text: (style) => verifyText(result, style),
        digest: async () => (await import('../reports/digests/verify.ts')).verifyDigest(result),
      });
      return exitCodeOf(result);
    },
  });
}
