/** `testbite init`: asks where there is a terminal, runs the job, and tells what it did. */

import { ExitCode } from '../core/errors.ts';
import { init, type InitResult } from '../jobs/init.ts';
import { initText } from '../reports/init-text.ts';
import type { InitRequest } from './init-command.ts';
import { print, stdoutStyle } from './output.ts';

export async function runInit({ options, color }: InitRequest): Promise<number> {
  const style = stdoutStyle({ color, verbose: false });
  const asks = process.stdin.isTTY && process.stdout.isTTY && !options.yes && !options.dryRun;
  const asker = asks ? (await import('./init-questions.ts')).terminalAsker(style) : undefined;
  const result = await init(process.cwd(), options, asker);
  await print(initText(result, style, asker !== undefined));
  return hasFault(result) ? ExitCode.Usage : ExitCode.Ok;
}

function hasFault({ configFault, parts }: InitResult): boolean {
  const taken = parts.flatMap(({ answer, changes }) => (answer === 'taken' ? changes : []));
  return configFault !== undefined || taken.some(({ status }) => status === 'refused');
}
