/** The command line of `testbite check`. */

import { type Command, Option } from 'commander';
import type { Gates, ShardNumber } from '../core/result.ts';
import type { CheckOptions } from '../jobs/options.ts';
import { addGateFlags, addJudgingFlags, addOutputFlags, addScopeFlags, EVERY_SURVIVOR, valued } from './flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, gatesOf, type OutputFlags, presentationOf } from './requests.ts';
import { parseCount, parseShard, parseText } from './values.ts';

export interface CheckRequest {
  command: 'check';
  options: CheckOptions;
  shard?: ShardNumber;
  watch?: boolean;
  gates: Gates;
  presentation: Presentation;
}

type Flags = CheckOptions & Gates & OutputFlags & Pick<CheckRequest, 'shard' | 'watch'>;

const EXAMPLES = `
Examples:
  testbite check --base origin/develop --fail-under 80 --min-coverage 90
  testbite check src/cart.ts:10-40 --tests test/cart.test.ts
  testbite check --all --max-mutants 500 --output report.json
  testbite check --all --shard 2/3 --output shard-2.json
  testbite check src --test-command "node --test"`;

export function defineCheck(program: Command, give: (request: CheckRequest) => void): void {
  const check = program
    .command('check', { isDefault: true })
    .summary('list the edits that no test notices (default)')
    .description('Make small edits (mutants) to the code in scope, and list those that no test notices.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', EXAMPLES);
  addScopeFlags(check)
    .addOption(valued('--mutants <report>', 'run exactly the mutants of a saved JSON report', parseText))
    .addOption(valued('--max-mutants <n>', 'judge an even, repeatable sample of this size', parseCount))
    .addOption(valued('--shard <k/n>', 'judge part k of n, from 1; `testbite report` joins the parts', parseShard));
  addJudgingFlags(check)
    .addOption(new Option('--watch', 'judge again whenever a file is saved').conflicts(['shard', 'mutants']))
    .option('--no-witness', 'do not search for a call that shows what a survivor changes');
  addOutputFlags(addGateFlags(check), EVERY_SURVIVOR).action((paths: string[], flags: Flags) => {
    const { shard, watch } = flags;
    const options = checkOptionsOf(paths, flags);
    give({ command: 'check', options, shard, watch, gates: gatesOf(flags), presentation: presentationOf(flags) });
  });
}
