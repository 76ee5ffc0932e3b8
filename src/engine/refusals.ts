/** The reasons for which no mutant can be judged. */

import { cannotJudge, type UserError } from '../core/errors.ts';
import type { Failure, Run, TestRef } from '../core/run.ts';

const MOST_NAMED = 20;

export function noTestRan(command: string): UserError {
  return cannotJudge(
    `No test ran: \`${command}\` found none, or skipped them all.`,
    'Add a test, or choose the tests with --tests PATH or --test-command "…".',
    'no-tests',
  );
}

export function redSuite({ end, failures, blocked }: Run, command: string): UserError {
  const named = failures.slice(0, MOST_NAMED).map((failure) => indent(describeFailure(failure)));
  if (failures.length > MOST_NAMED) named.push(indent(`and ${failures.length - MOST_NAMED} more`));
  if (failures[0]?.kind === 'build' && blocked.length === 0) {
    return cannotJudge(
      `A step before the tests fails with no mutant.\n${named[0]}`,
      'Make that step pass, or leave it out with --test-command "…".',
      'broken',
    );
  }
  const what = end === 'failed' ? 'fail' : 'do not finish';
  const cause = [`The tests ${what} before any mutation, so they cannot judge a mutant.`, ...named].join('\n');
  if (blocked.length === 0) {
    return cannotJudge(
      cause,
      `Fix or skip those tests, then run testbite again. To see them fail: ${command}`,
      'broken',
    );
  }
  return cannotJudge(
    `${cause}\nThey were stopped from writing outside their private copy:\n${indent(blocked.slice(0, MOST_NAMED).join('\n'))}`,
    'If they need to, list those folders under "sandbox.allow" in testbite.config.json. Mutants can then write there too.',
  );
}

export function describeFailure({ test, message }: Failure): string {
  if (!test) return message;
  return `${describeTest(test)}: ${message.split('\n')[0]}`;
}

export function describeTest({ file, name }: TestRef): string {
  return [file, name].filter(Boolean).join(' > ');
}

function indent(text: string): string {
  return text.replaceAll(/^/gm, '  ');
}
