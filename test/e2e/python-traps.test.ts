import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

describe.for([
  ['python-plain', 'with bubblewrap'],
  ['python-7', 'without bubblewrap'],
  ['python-8', 'without bubblewrap'],
] as const)('%s, %s', ([toolchain, sandbox]) => {
  test.for(trapsOf('pytest'))('%s', (trap, context) => expectVerdicts(context, trap, toolchain, sandbox));
});
