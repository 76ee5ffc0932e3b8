/** The command line of `testbite harden`. */

import type { Command } from 'commander';
import { usageError } from '../core/errors.ts';
import type { HardenOptions } from '../jobs/harden.ts';
import { addJudgingFlags, addOutputFlags, addScopeFlags, allowFailingFlag, maxMutantsFlag, valued } from './flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';

export interface HardenRequest {
  command: 'harden';
  options: HardenOptions;
  /** Tests that always fail do not change the exit code. */
  allowFailing?: boolean;
  presentation: Presentation;
}

const EXAMPLES = `
The tests pin present behaviour: what the code does now, which is not always what it should do.

Examples:
  testbite harden                   show the tests for what changed
  testbite harden src/cart.ts --write`;

export function defineHarden(program: Command): Command {
  const harden = program
    .command('harden')
    .summary('write tests that kill the survivors')
    .description('Write a test for each survivor that has a witness, and deliver those that are proved to kill it.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', EXAMPLES)
    .option('--write', 'add the delivered tests and their receipts to the project')
    .addOption(valued('--mode <modes>', 'where the tests come from: witness (the default)', parseModes));
  addScopeFlags(harden).addOption(maxMutantsFlag());
  addJudgingFlags(harden).addOption(allowFailingFlag());
  return addOutputFlags(harden, 'shorten no list');
}

export function hardenRequest(
  paths: string[],
  flags: HardenOptions & OutputFlags & { allowFailing?: boolean },
): HardenRequest {
  const options = { ...checkOptionsOf(paths, flags), write: flags.write };
  return { command: 'harden', options, allowFailing: flags.allowFailing, presentation: presentationOf(flags) };
}

function parseModes(value: string, flag: string): string {
  const other = value.split(',').find((mode) => mode.trim() !== 'witness');
  if (other === undefined) return value;
  const needsModel = /^(?:example|property)$/.test(other.trim());
  throw usageError(
    needsModel
      ? `${flag} ${other.trim()} needs a model, which this version of testbite cannot use.`
      : `There is no mode "${other}".`,
    `Use ${flag} witness, or leave the flag out.`,
  );
}
