/** The command line of `testbite hunt`. */

import { type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { HUNT_LIMITS, HUNT_MODES, type HuntMode, type HuntOptions } from '../jobs/hunt/options.ts';
import { addJudgingFlags, addOutputFlags, addScopeFlags, repeatable, valued } from './flags.ts';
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
import { parseConfidence, parsePath, parseText } from './values.ts';

export interface HuntRequest {
  command: 'hunt';
  options: HuntOptions;
  presentation: Presentation;
}

const EXAMPLES = `
With no model named, the requests go to your coding agent. Let one answer them that has not seen the code.

Examples:
  testbite hunt                                    the public functions that changed
  testbite hunt src/cart.ts --spec docs/cart.md
  testbite hunt --unit total --model ollama/qwen3 --classify --gate-confidence 0.8
  testbite hunt src/cart.ts --mode assumptions --until map
  testbite hunt --mode http,browser --start "npm start" --url http://localhost:3000 --spec SPEC.md
  testbite hunt --mode cli --bin "python -m mytool"`;

export function defineHunt(program: Command, give: (request: HuntRequest) => void): void {
  const { maxUnits, maxTestsPerUnit, repairs, maxMutants } = HUNT_LIMITS;
  const hunt = program
    .command('hunt')
    .summary('find bugs with tests written from the spec alone')
    .description('Have tests written from what the code is meant to do, and report those that fail.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', EXAMPLES)
    .addOption(repeatable('--spec <file>', 'a Markdown or text file that says what the code should do', parsePath))
    .addOption(modeFlag(HUNT_MODES, 'spec,property'))
    .addOption(
      new Option('--until <step>', 'stop the mode assumptions after this step').choices(['assumptions', 'map']),
    )
    .option('--classify', 'have the model class each finding, which can only lower its confidence')
    .addOption(
      valued('--gate-confidence <x>', 'fail if a finding has this confidence or more, as 0.8', parseConfidence),
    )
    .option('--write', 'add the passing tests that kill a survivor to the project')
    .option('--no-mutation', 'do not put passing tests to mutants');
  addScopeFlags(hunt)
    .addOption(repeatable('--unit <name>', 'only this function, class, resource, page or subcommand', parseText))
    .addOption(limitFlag('--max-mutants <n>', 'put passing tests to a sample of this size', maxMutants));
  hunt
    .optionsGroup('A running program:')
    .addOption(valued('--start <cmd>', 'start the app with this shell command, in a private copy', parseText))
    .addOption(valued('--url <url>', 'where the app listens (default with --start: a free $PORT)', parseText))
    .addOption(valued('--reset <cmd>', 'run this between tests, in place of a restart', parseText))
    .option('--allow-remote', 'let --url be another machine')
    .addOption(valued('--openapi <file>', 'http: its OpenAPI document, or the path at which it serves one', parseText))
    .addOption(repeatable('--page <path>', 'browser: a page to test', parseText))
    .addOption(valued('--bin <cmd>', 'cli: the shell command that runs the program', parseText));
  addModelFlags(hunt)
    .addOption(dryRunFlag())
    .addOption(limitFlag('--max-units <n>', 'hunt in this many functions and classes', maxUnits))
    .addOption(limitFlag('--max-tests-per-unit <n>', 'try this many tests for each, in each mode', maxTestsPerUnit))
    .addOption(repairsFlag(repairs))
    .addOption(noSandboxFlag());
  addOutputFlags(addJudgingFlags(hunt), 'shorten no list');
  hunt.action((paths: string[]) => give(huntRequest(paths, hunt.opts())));
}

function huntRequest(
  paths: string[],
  flags: HuntOptions & OutputFlags & { mode?: HuntMode[]; unit?: string[]; spec?: string[]; page?: string[] },
): HuntRequest {
  const { mode: modes, unit: units, spec: specs, until, classify, gateConfidence, write, mutation } = flags;
  const { dryRun, sandbox, maxUnits, maxTestsPerUnit, repairs } = flags;
  const { start, url, reset, allowRemote, openapi, page: pages, bin } = flags;
  if (gateConfidence !== undefined && (until || dryRun)) {
    const cause = `With ${until ? '--until' : '--dry-run'} no test runs, so --gate-confidence could never fail.`;
    throw usageError(cause, 'Give only one of them.');
  }
  const own = { modes, units, specs, until, classify, gateConfidence, write, mutation, dryRun, sandbox };
  const app = { start, url, reset, allowRemote, openapi, pages, bin };
  const options = {
    ...checkOptionsOf(paths, flags),
    ...modelOptionsOf(flags),
    ...own,
    ...app,
    maxUnits,
    maxTestsPerUnit,
    repairs,
  };
  return { command: 'hunt', options, presentation: presentationOf(flags) };
}
