/** `testbite waive`: changes the waiver file, and says what it did. */

import { ExitCode } from '../core/errors.ts';
import { waive } from '../jobs/waive.ts';
import { openProject } from '../project/project.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { waiveText } from '../reports/waivers.ts';
import type { WaiveRequest } from './waive-command.ts';
import { print, stdoutStyle } from './output.ts';

export async function runWaive({ action, python, presentation }: WaiveRequest): Promise<number> {
  const result = await waive(await openProject(process.cwd()), action, python);
  await print(waiveText(result, stdoutStyle(presentation)));
  process.stderr.write(joinLines(result.warnings.map((warning) => `Warning: ${visible(warning)}`)));
  return ExitCode.Ok;
}
