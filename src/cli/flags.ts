/** The flags that several commands share. */

import { Option, type Command } from 'commander';
import { parsePercent } from '../core/percent.ts';
import { endingsOf, type Format, FORMATS, parseOutput } from './output.ts';
import { parseCount, parsePath, parseSeconds, parseText } from './values.ts';

/** What `--verbose` does to the report of a `check`. */
export const EVERY_SURVIVOR = 'show every survivor, not one a line';

export function addScopeFlags(command: Command): Command {
  return command
    .optionsGroup('Scope:')
    .addOption(valued('--base <ref>', "compare with this branch or commit (default: CI's or the main one)", parseText))
    .option('--all', 'judge the whole project');
}

export function addJudgingFlags(command: Command): Command {
  return addRunFlags(command)
    .addOption(valued('--workers <n>', 'test processes at once (default: one for each core)', parseCount))
    .option('--no-cache', 'neither reuse earlier verdicts nor keep these');
}

export function addGateFlags(command: Command): Command {
  return command
    .optionsGroup('Gates:')
    .addOption(valued('--fail-under <n>', 'fail if the mutation score is below 90, 90% or 0.9', parsePercent))
    .addOption(valued('--min-coverage <n>', 'fail if line coverage of the scope is below this', parsePercent))
    .option('--fail-on-survivors', 'fail if any mutant survives or is not covered')
    .option('--fail-on-placebo', 'fail if a test would pass whatever the code returned')
    .addOption(allowFailingFlag());
}

export function addRunFlags(command: Command): Command {
  return command
    .optionsGroup('Running the tests:')
    .addOption(repeatable('--tests <path>', 'use only these test files or folders', parsePath))
    .addOption(valued('--runner <name>', 'vitest, jest, mocha, node, pytest, unittest, django or reference', parseText))
    .addOption(pythonFlag())
    .addOption(valued('--test-command <cmd>', "run this in place of the project's test script", parseText))
    .addOption(valued('--max-time <seconds>', 'stop after this long, with a partial report', parseSeconds));
}

export function addOutputFlags(command: Command, verbose: string, formats: readonly Format[] = FORMATS): Command {
  return command
    .optionsGroup('Output:')
    .addOption(new Option('--format <format>', 'what to print').choices(formats).default('text'))
    .addOption(
      repeatable('--output <file>', `also write a ${endingsOf(formats)} file`, (file, flag) =>
        parseOutput(file, flag, formats),
      ),
    )
    .option('--verbose', verbose)
    .option('--no-color', 'print no colours');
}

export function allowFailingFlag(): Option {
  return new Option('--allow-failing', 'do not exit with 3 for tests that fail with no mutant');
}

export function pythonFlag(): Option {
  return valued('--python <path>', 'the Python interpreter, by path or name (default: detected)', parseText);
}

type Parser = (value: string, flag: string) => unknown;

export function valued(flags: string, help: string, parse: Parser): Option {
  const option = new Option(flags, help);
  return option.argParser((value) => parse(value, option.long!));
}

export function repeatable(flags: string, help: string, parse: Parser): Option {
  const option = new Option(flags, `${help} (repeatable)`);
  return option.argParser((value, earlier: unknown[] | undefined) => [...(earlier ?? []), parse(value, option.long!)]);
}
