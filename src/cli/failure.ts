/** What the user is told when a command throws. */

import { inspect } from 'node:util';
import { ExitCode, UserError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { joinLines, messageLines } from '../reports/plain.ts';

export function describeFailure(error: unknown): { text: string; exitCode: ExitCode } {
  if (error instanceof UserError) {
    const { cause, remedy, exitCode } = error.problem;
    return { text: joinLines([...messageLines(`testbite: ${cause}`), ...messageLines(remedy)]), exitCode };
  }
  const heading = `testbite: this is a bug in testbite ${VERSION} (Node.js ${process.version}). Please report it.`;
  return { text: joinLines([heading, ...messageLines(inspect(error))]), exitCode: ExitCode.Bug };
}
