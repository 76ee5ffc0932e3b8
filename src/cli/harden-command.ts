/** The command line of `testbite harden`. */

import type { Command } from 'commander';
import { DEFAULT_LIMITS, HARDEN_MODES, type HardenMode, type HardenOptions } from '../jobs/harden/options.ts';
import { addJudgingFlags, addOutputFlags, addScopeFlags, allowFailingFlag, valued } from './flags.ts';
import {
  addModelFlags,
  dryRunFlag,
  limitFlag,
  modelOptionsOf,
  modeFlag,
  noSandboxFlag,
  repairsFlag,
} from './model-flags.ts';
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

export function defineHarden(program: Command, give: (request: HardenRequest) => void): void {
  const { maxMutants, maxFunctions, maxTestsPerFunction, rounds, repairs } = DEFAULT_LIMITS;
  const harden = program
    .command('harden')
    .summary('write tests that kill the survivors')
    .description('Have tests written for the mutants that go unnoticed, and deliver those that are proved to kill one.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', EXAMPLES)
    .option('--write', 'add the delivered tests and their receipts to the project')
    .addOption(modeFlag(HARDEN_MODES, 'witness, and example with a model'));
  addScopeFlags(harden).addOption(
    valued('--max-mutants <n>', `judge an even, repeatable sample (default: ${maxMutants} with a model)`, parseCount),
  );
  addModelFlags(harden)
    .addOption(dryRunFlag())
    .addOption(limitFlag('--max-functions <n>', 'ask about this many functions', maxFunctions))
    .addOption(limitFlag('--max-tests-per-function <n>', 'keep this many tests for each', maxTestsPerFunction))
    .addOption(limitFlag('--rounds <n>', 'ask this often while mutants are left', rounds))
    .addOption(repairsFlag(repairs))
    .addOption(noSandboxFlag());
  addJudgingFlags(harden).addOption(allowFailingFlag());
  addOutputFlags(harden, 'shorten no list');
  harden.action((paths: string[]) => give(hardenRequest(paths, harden.opts())));
}

function hardenRequest(
  paths: string[],
  flags: HardenOptions & OutputFlags & { mode?: HardenMode[]; allowFailing?: boolean },
): HardenRequest {
  const { mode: modes, write, dryRun, sandbox, maxFunctions, maxTestsPerFunction, rounds, repairs } = flags;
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
