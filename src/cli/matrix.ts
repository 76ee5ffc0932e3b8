/** `testbite matrix`: runs the job and presents it. The last report of `check` stays as it is. */

import { matrixExitCode } from '../jobs/exit-codes.ts';
import { hasRedTests } from '../jobs/gates.ts';
import { matrix } from '../jobs/matrix.ts';
import { openProject } from '../project/project.ts';
import { matrixJson } from '../reports/matrix-json.ts';
import { matrixText } from '../reports/matrix-text.ts';
import type { MatrixRequest } from './matrix-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export async function runMatrix({ options, allowFailing, presentation }: MatrixRequest): Promise<number> {
  const project = await openProject(process.cwd());
  return supervise({
    flagged: 'unearned',
    job: (hooks) => matrix(project, { ...options, ...hooks }),
    async finish(result) {
      const isRed = hasRedTests(result, { allowFailing });
      await present(presentation, {
        json: () => matrixJson(result),
        text: (style) => matrixText(result, isRed, style),
        markdown: async (style) => (await import('../reports/matrix-markdown.ts')).matrixMarkdown(result, style),
        digest: async () => (await import('../reports/digests/matrix.ts')).matrixDigest(result, isRed),
        page: { job: 'matrix', result },
      });
      return matrixExitCode(isRed);
    },
  });
}
