/** The commands and flags of the command line, with their help. */

import { Option, type Command } from 'commander';
import { VERSION } from '../core/version.ts';
import { defineBenchmark } from './benchmark-command.ts';
import { defineCatches } from './catches-command.ts';
import { defineClaims } from './claims-request.ts';
import {
  addGateFlags,
  addJudgingFlags,
  addOutputFlags,
  addRunFlags,
  addScopeFlags,
  maxMutantsFlag,
  valued,
} from './flags.ts';
import { defineHarden } from './harden-command.ts';
import { defineHunt } from './hunt-command.ts';
import { defineMatrix, defineScaffold } from './matrix-command.ts';
import { defineResume } from './resume-command.ts';
import { defineReview } from './review-command.ts';
import { parseCount, parseShard, parseText } from './values.ts';

const EXAMPLES = `
Examples:
  testbite init                     set up the project, its agents and its CI
  testbite                          judge what changed since the main branch
  testbite src/cart.ts              judge one file
  testbite --fail-under 80          fail if the change scores under 80%
  testbite harden --write           add tests that kill the survivors
  testbite hunt --spec docs/cart.md look for bugs in what changed
  testbite claims --all             tell which public functions the tests prove
  testbite verify                   confirm the last run's verdicts
  testbite waive --all              accept the last run's survivors, so that gates see only new ones
  testbite report 1.json 2.json     join the shards of a run
  testbite check --help             list the flags of a command

Exit codes:
  0 no gate failed    1 a gate failed, or verify disagreed    2 wrong usage
  3 could not judge   4 waiting for your agent's answers      70 a bug in testbite
  130 interrupted`;

const CHECK_EXAMPLES = `
Examples:
  testbite check --base origin/develop --fail-under 80 --min-coverage 90
  testbite check src/cart.ts:10-40 --tests test/cart.test.ts
  testbite check --all --max-mutants 500 --output report.json
  testbite check --all --shard 2/3 --output shard-2.json
  testbite check src --test-command "node --test"`;

const VERIFY_EXAMPLES = `
Examples:
  testbite verify
  testbite verify report.json --sample 20`;

const REPORT_EXAMPLES = `
Examples:
  testbite report --verbose
  testbite report report.json --fail-under 80
  testbite report shard-1.json shard-2.json shard-3.json --output report.json`;

const WAIVE_EXAMPLES = `
Waivers are kept in .testbite/waivers.jsonl at the project's root. Commit that folder.

Examples:
  testbite waive 3f9a1c07be42 --reason "both branches give the same result"
  testbite waive --all
  testbite waive --remove 3f9a1c07be42
  testbite waive --prune
  testbite waive --move src/old.ts src/new.ts`;

const EVERY_SURVIVOR = 'show every survivor, not one a line';

/** Adds to a program whose output and exits are already set up, since commands inherit those when they are made. */
export function defineCommands(
  program: Command,
): Record<
  | 'check'
  | 'harden'
  | 'hunt'
  | 'resume'
  | 'review'
  | 'claims'
  | 'matrix'
  | 'scaffold'
  | 'waive'
  | 'catches'
  | 'verify'
  | 'report'
  | 'benchmark',
  Command
> {
  program
    .name('testbite')
    .description('Breaks your changed code on purpose, and tells you which lines no test would miss.')
    .version(VERSION, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', EXAMPLES);
  return {
    check: defineCheck(program.commandsGroup('Judge and improve tests:')),
    harden: defineHarden(program),
    hunt: defineHunt(program),
    claims: defineClaims(program),
    matrix: defineMatrix(program),
    scaffold: defineScaffold(program),
    benchmark: defineBenchmark(program),
    resume: defineResume(program.commandsGroup('Follow up:')),
    review: defineReview(program),
    waive: defineWaive(program),
    verify: defineVerify(program),
    report: defineReport(program),
    catches: defineCatches(program),
  };
}

function defineCheck(program: Command): Command {
  const check = program
    .command('check', { isDefault: true })
    .summary('list the edits that no test notices (default)')
    .description('Make small edits (mutants) to the code in scope, and list those that no test notices.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the lines changed since the base)')
    .addHelpText('after', CHECK_EXAMPLES);
  addScopeFlags(check)
    .addOption(valued('--mutants <report>', 'run exactly the mutants of a saved JSON report', parseText))
    .addOption(maxMutantsFlag())
    .addOption(valued('--shard <k/n>', 'judge part k of n, from 1; `testbite report` joins the parts', parseShard));
  addJudgingFlags(check)
    .addOption(new Option('--watch', 'judge again whenever a file is saved').conflicts(['shard', 'mutants']))
    .option('--no-witness', 'do not search for a call that shows what a survivor changes');
  return addOutputFlags(addGateFlags(check), EVERY_SURVIVOR);
}

function defineWaive(program: Command): Command {
  const actions = ['all', 'remove', 'prune', 'move'];
  const action = (name: string, help: string): Option => {
    const others = actions.filter((other) => other !== name);
    return new Option(`--${name}`, help).conflicts(name === 'all' ? others : [...others, 'reason']);
  };
  return program
    .command('waive')
    .summary('accept survivors or findings, so that gates leave them out')
    .description(
      'Accept mutants that no test notices, or findings, with a reason. Gates leave them out until their code or requirement changes.',
    )
    .argument('[ids...]', 'the ids of mutants or findings, as a report shows them')
    .addHelpText('after', WAIVE_EXAMPLES)
    .addOption(valued('--reason <text>', 'why they are accepted (required with ids)', parseText))
    .addOption(
      action('all', 'waive every survived and uncovered mutant of the last report; after a hunt, its findings'),
    )
    .addOption(action('remove', 'remove the waivers of these ids'))
    .addOption(action('prune', 'remove the waivers whose code or requirement has changed or is gone'))
    .addOption(action('move', 'given two paths, carry waivers over to a renamed file or folder'))
    .addOption(valued('--python <path>', 'the Python interpreter, by path or name (default: detected)', parseText))
    .option('--verbose', 'shorten no list')
    .option('--no-color', 'print no colours');
}

function defineVerify(program: Command): Command {
  const verify = program
    .command('verify')
    .summary('replay verdicts and receipts the slow way')
    .description(
      "Replay a report's verdicts, and the receipts of `harden`: each edit on disk, then the plain test command.",
    )
    .argument('[report]', 'a saved JSON report (default: that of the last check)')
    .addHelpText('after', VERIFY_EXAMPLES)
    .optionsGroup('Scope:')
    .addOption(
      valued('--sample <n>', 'replay at most n undetected and n detected mutants, and n from receipts', parseCount),
    )
    .option('--prune', 'replay only the receipts, and drop what has gone stale');
  return addOutputFlags(addRunFlags(verify), 'also list the replays that agree');
}

function defineReport(program: Command): Command {
  const report = program
    .command('report')
    .summary('show a saved report, or join shards')
    .description('Show a saved report, or join the shards of a run into one, and apply the gates. Runs no tests.')
    .argument('[files...]', 'one JSON report, or every shard of a run (default: the last report)')
    .addHelpText('after', REPORT_EXAMPLES);
  return addOutputFlags(addGateFlags(report), EVERY_SURVIVOR);
}
