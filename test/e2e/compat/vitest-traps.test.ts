import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

// That trap's fixed port belongs to traps.test.ts, which may be running now.
const portless = trapsOf('vitest').filter((trap) => trap !== 'vitest-shared-port');

describe.for([
  { toolchain: 3, sandbox: 'without bubblewrap' },
  { toolchain: 5, sandbox: 'with bubblewrap', asUsed: true },
] as const)('Vitest $toolchain, $sandbox', (manner) => {
  test.for(portless)('%s', (trap, context) => expectVerdicts(context, trap, { ...manner, isBrief: true }));
});
