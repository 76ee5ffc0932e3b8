/** `testbite catches`: prints the log. */

import { ExitCode } from '../core/errors.ts';
import { catches } from '../jobs/catches.ts';
import { openProject } from '../project/project.ts';
import { catchesJson, catchesText } from '../reports/catches.ts';
import type { CatchesRequest } from './catches-command.ts';
import { present } from './output.ts';

export async function runCatches({ presentation }: CatchesRequest): Promise<number> {
  const result = catches(await openProject(process.cwd()));
  await present(presentation, {
    json: () => catchesJson(result),
    text: (style) => catchesText(result, style),
    digest: async () => (await import('../reports/digests/review.ts')).catchesDigest(result),
  });
  return ExitCode.Ok;
}
