import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

describe.for([
  { toolchain: 'python-7', sandbox: 'without bubblewrap' },
  { toolchain: 'python-8', sandbox: 'with bubblewrap', asUsed: true },
] as const)('$toolchain, $sandbox', (manner) => {
  test.for(trapsOf('pytest'))('%s', (trap, context) => expectVerdicts(context, trap, { ...manner, isBrief: true }));
});
