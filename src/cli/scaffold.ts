/** `testbite scaffold`: runs the job, and says what it wrote or prints what it would. */

import { ExitCode } from '../core/errors.ts';
import { scaffold } from '../jobs/scaffold.ts';
import { openProject } from '../project/project.ts';
import { scaffoldJson } from '../reports/matrix-json.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { scaffoldText } from '../reports/scaffold-text.ts';
import { present } from './output.ts';
import type { ScaffoldRequest } from './scaffold-command.ts';

export async function runScaffold({ options, presentation }: ScaffoldRequest): Promise<number> {
  const result = await scaffold(await openProject(process.cwd()), options);
  const { file, text = '', emptyBecause = '' } = result;
  // With --print, stdout holds the file and nothing else.
  if (options.print && presentation.format === 'text')
    process.stderr.write(joinLines([visible(file === undefined ? emptyBecause : `Its imports are for ${file}.`)]));
  // A runner reads what follows the annotations too.
  const printed = presentation.format === 'github' ? joinLines(text.trimEnd().split(/\r?\n/).map(visible)) : text;
  await present(presentation, {
    json: () => scaffoldJson(result),
    text: (style) => (options.print ? printed : scaffoldText(result, style)),
    digest: async () => (await import('../reports/digests/matrix.ts')).scaffoldDigest(result),
  });
  return ExitCode.Ok;
}
