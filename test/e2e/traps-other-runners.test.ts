import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

describe.for([
  ['jest', 'jest-30', 'with bubblewrap', true],
  ['mocha', 'mocha-11', 'with bubblewrap', false],
  ['node', 'mocha-12', 'with bubblewrap', false],
] as const)('%s, from %s, %s, on the newest Node.js: %s', ([runner, toolchain, sandbox, onNewNode]) => {
  test.for(trapsOf(runner))('%s', (trap, context) => expectVerdicts(context, trap, toolchain, sandbox, onNewNode));
});
