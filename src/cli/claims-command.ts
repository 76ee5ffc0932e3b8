/** The command line of `testbite claims`. */

import type { Command } from 'commander';
import type { ClaimsOptions } from '../jobs/claims.ts';
import type { ClaimsGates } from '../jobs/claims/gate.ts';
import { addJudgingFlags, addOutputFlags, addScopeFlags, allowFailingFlag } from './flags.ts';
import type { Presentation } from './output.ts';
import { checkOptionsOf, type OutputFlags, presentationOf } from './requests.ts';

export interface ClaimsRequest {
  command: 'claims';
  options: ClaimsOptions;
  gates: ClaimsGates;
  presentation: Presentation;
}

const EXAMPLES = `
Levels:
  untested   no test runs it
  unnoticed  it runs, but the tests pass when it is emptied
  proven     the tests fail when it is emptied

Examples:
  testbite claims --all
  testbite claims --all --static
  testbite claims --base origin/main --fail-on-claims`;

export function defineClaims(program: Command, give: (request: ClaimsRequest) => void): void {
  const claims = program
    .command('claims')
    .summary('tell which public functions the tests prove')
    .description('Empty each public function and method in scope, and tell whether the tests notice.')
    .argument('[paths...]', 'files, folders or file:10-40 (default: the symbols changed since the base)')
    .addHelpText('after', EXAMPLES);
  addJudgingFlags(addScopeFlags(claims))
    .option('--static', 'run no test, and only tell which symbols the tests name')
    .optionsGroup('Gates:')
    .option('--fail-on-claims', 'fail if any symbol is below proven; with --static, if no test names it')
    .addOption(allowFailingFlag());
  addOutputFlags(claims, 'shorten no list');
  claims.action((paths: string[]) => give(claimsRequest(paths, claims.opts())));
}

function claimsRequest(paths: string[], flags: ClaimsOptions & ClaimsGates & OutputFlags): ClaimsRequest {
  const { failOnClaims, allowFailing } = flags;
  return {
    command: 'claims',
    options: { ...checkOptionsOf(paths, flags), static: flags.static },
    gates: { failOnClaims, allowFailing },
    presentation: presentationOf(flags),
  };
}
