import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

describe.for([
  ['jest', 'jest-29', 'without bubblewrap', false],
  ['node', 'mocha-12', 'without bubblewrap', true],
] as const)('%s, from %s, %s, on the newest Node.js: %s', ([runner, toolchain, sandbox, onNewNode]) => {
  test.for(trapsOf(runner))('%s', (trap, context) => expectVerdicts(context, trap, toolchain, sandbox, onNewNode));
});

// Jest 27 lacks the `test.failing` of its other trap.
test.for(['jest-partial-mock', 'mocha-late-errors'])('%s, with the oldest version of its runner', (trap, context) =>
  expectVerdicts(context, trap, 'oldest', 'without bubblewrap'),
);
