import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

describe.for([
  ['jest', 'jest-30', true],
  ['mocha', 'mocha-11', false],
  ['node', 'mocha-12', false],
] as const)('%s, from %s, with bubblewrap, on the newest Node.js: %s', ([runner, toolchain, onNewNode]) => {
  test.for(trapsOf(runner))('%s', (trap, context) => expectVerdicts(context, trap, { toolchain, onNewNode }));
});
