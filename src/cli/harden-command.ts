/** The command line of `testbite harden`. */

import type { Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { DEFAULT_LIMITS, HARDEN_MODES, type HardenMode, type HardenOptions } from '../jobs/harden-options.ts';
import { addJudgingFlags, addOutputFlags, addScopeFlags, allowFailingFlag, valued } from './flags.ts';
import { addModelFlags, modelOptionsOf } from './model-flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';
import { parseCount } from './values.ts';

export interface HardenRequest {
  command: 'harden';
  options: HardenOptions;
  /** Tests that always fail do not change the exit code. */
  allowFailing?: boolean;
  presentation: Presentation;
}

const EXAMPLES = `
A delivered test passes now and fails on a mutant. That does not show that the behaviour is intended: read each one.

Examples:
  testbite harden                              pin witnesses for what changed, with no model
  testbite harden src/cart.ts --write
  testbite harden --model agent                let your coding agent write the rest
  testbite harden --model ollama/qwen3 --mode example,property`;

export function defineHarden(program: Command): Command {
  const limit = (flags: string, help: string, usual: number, parse = parseCount): Option =>
    valued(flags, `${help} (default: ${usual})`, parse);
  const { maxMutants, maxFunctions, maxTestsPerFunction, rounds, repairs } = DEFAULT_LIMITS;
  const harden = program
    .command('harden')
    .summary('write tests that kill the survivors')
    .description('Have tests written for the mutants that go unnoticed, and deliver those that are proved to kill one.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', EXAMPLES)
    .option('--write', 'add the delivered tests and their receipts to the project')
    .addOption(
      valued(
        '--mode <modes>',
        'any of witness,example,property (default: witness, and example with a model)',
        parseModes,
      ),
    );
  addScopeFlags(harden).addOption(
    valued('--max-mutants <n>', `judge an even, repeatable sample (default: ${maxMutants} with a model)`, parseCount),
  );
  addModelFlags(harden)
    .option('--dry-run', 'show what would be sent and its worst-case price, and send nothing')
    .addOption(limit('--max-functions <n>', 'ask about this many functions', maxFunctions))
    .addOption(limit('--max-tests-per-function <n>', 'keep this many tests for each', maxTestsPerFunction))
    .addOption(limit('--rounds <n>', 'ask this often while mutants are left', rounds))
    .addOption(limit('--repairs <n>', "send an answer's faulty tests back this often", repairs, parseRepairs))
    .option('--no-sandbox', "run a model's tests even where there is no sandbox");
  addJudgingFlags(harden).addOption(allowFailingFlag());
  return addOutputFlags(harden, 'shorten no list');
}

export function hardenRequest(
  paths: string[],
  flags: HardenOptions & OutputFlags & { mode?: HardenMode[]; allowFailing?: boolean },
): HardenRequest {
  const { mode: modes, write, dryRun, sandbox, maxFunctions, maxTestsPerFunction, rounds, repairs } = flags;
  if (dryRun && write) throw usageError('--dry-run writes nothing, and --write does.', 'Give only one of them.');
  const limits = { maxFunctions, maxTestsPerFunction, rounds, repairs };
  const options = {
    ...checkOptionsOf(paths, flags),
    ...modelOptionsOf(flags),
    ...limits,
    modes,
    write,
    dryRun,
    sandbox,
  };
  return { command: 'harden', options, allowFailing: flags.allowFailing, presentation: presentationOf(flags) };
}

function parseRepairs(value: string, flag: string): number {
  if (/^\d{1,9}$/.test(value)) return Number(value);
  throw usageError(`${flag} got "${value}", which is not a whole number of 0 or more.`, `For none: ${flag} 0`);
}

function parseModes(value: string, flag: string): HardenMode[] {
  return value.split(',').map((word) => {
    const mode = HARDEN_MODES.find((known) => known === word.trim());
    if (mode) return mode;
    throw usageError(
      `There is no mode "${word}".`,
      `Give ${flag} any of witness, example and property, with commas between.`,
    );
  });
}
