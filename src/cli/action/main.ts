/** The steps of action.yml that are more than a line of shell. */

import { joinLines, messageLines } from '../../reports/plain.ts';
import { maskedFailure } from '../masked-failure.ts';
import { baseStep } from './base.ts';
import { runStep } from './run.ts';
import { takeInputs } from './workflow.ts';

try {
  const inputs = takeInputs();
  if (process.argv[2] === 'base') await baseStep(inputs);
  else process.exitCode = await runStep(inputs);
} catch (error) {
  const { text, exitCode } = await maskedFailure(error);
  process.stderr.write(joinLines(messageLines(text)));
  process.exitCode = exitCode;
}
