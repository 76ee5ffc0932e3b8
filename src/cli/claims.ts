/** `testbite claims`: runs the job and presents it. The last report of `check` stays as it is. */

import { claims } from '../jobs/claims.ts';
import { assessClaims } from '../jobs/claims/gate.ts';
import { openProject } from '../project/project.ts';
import { claimsJson } from '../reports/claims-json.ts';
import { claimsText } from '../reports/claims-text.ts';
import type { ClaimsRequest } from './claims-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runClaims({ options, gates, presentation }: ClaimsRequest): Promise<number> {
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'unnoticed',
    job: (hooks) => claims(project, { ...options, ...hooks }),
    async finish(result) {
      const assessment = assessClaims(result, gates);
      await present(presentation, {
        json: () => claimsJson(result),
        text: (style) => claimsText(result, assessment, style),
        digest: async () => (await import('../reports/digests/claims.ts')).claimsDigest(result, assessment),
      });
      return assessment.exitCode;
    },
  });
}
