import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

const sandbox = 'without bubblewrap';

describe.for([
  ['jest', { toolchain: 'jest-29', asUsed: true }],
  ['mocha', { toolchain: 'mocha-12', asUsed: true }],
  ['node', { toolchain: 'mocha-12', sandbox, onNewNode: true }],
] as const)('%s, with %j', ([runner, manner]) => {
  test.for(trapsOf(runner))('%s', (trap, context) => expectVerdicts(context, trap, manner));
});

// Jest 27 lacks the `test.failing` of its other trap.
test.for(['jest-partial-mock', 'mocha-late-errors'])('%s, with the oldest version of its runner', (trap, context) =>
  expectVerdicts(context, trap, { toolchain: 'oldest', sandbox }),
);
