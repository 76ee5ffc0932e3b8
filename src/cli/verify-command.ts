/** The command line of `testbite verify`. */

import type { Command } from 'commander';
import type { VerifyOptions } from '../jobs/options.ts';
import { addOutputFlags, addRunFlags, valued } from './flags.ts';
import { type Presentation, refuseOverwriting } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parseCount } from './values.ts';

export interface VerifyRequest {
  command: 'verify';
  options: VerifyOptions;
  presentation: Presentation;
}

const EXAMPLES = `
Examples:
  testbite verify
  testbite verify report.json --sample 20`;

export function defineVerify(program: Command, give: (request: VerifyRequest) => void): void {
  const verify = program
    .command('verify')
    .summary('replay verdicts and receipts the slow way')
    .description(
      "Replay a report's verdicts, and the receipts of `harden`: each edit on disk, then the plain test command.",
    )
    .argument('[report]', 'a saved JSON report (default: that of the last check)')
    .addHelpText('after', EXAMPLES)
    .optionsGroup('Scope:')
    .addOption(
      valued('--sample <n>', 'replay at most n undetected and n detected mutants, and n from receipts', parseCount),
    )
    .option('--prune', 'replay only the receipts, and drop what has gone stale');
  addOutputFlags(addRunFlags(verify), 'also list the replays that agree');
  verify.action((report: string | undefined) => give(verifyRequest(report, verify.opts())));
}

function verifyRequest(report: string | undefined, flags: VerifyOptions & OutputFlags): VerifyRequest {
  const { sample, prune, tests, runner, testCommand, python, maxTime, output = [] } = flags;
  if (report !== undefined) refuseOverwriting([report], output);
  return {
    command: 'verify',
    options: { report, sample, prune, tests, runner, testCommand, python, maxTime },
    presentation: presentationOf(flags),
  };
}
