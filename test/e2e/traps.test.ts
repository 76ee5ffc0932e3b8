import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

/** Here the search for witnesses could do harm. In compat/, it runs on every trap. */
const AS_USED = new Set(['vitest-destructive', 'vitest-shared-port']);

describe('Vitest 4, with bubblewrap', () => {
  test.for(trapsOf('vitest'))('%s', (trap, context) =>
    expectVerdicts(context, trap, { toolchain: 4, asUsed: AS_USED.has(trap) }),
  );
});

// Vitest 3, in compat/, runs every further trap without it.
describe('Vitest 4, without bubblewrap', () => {
  test.for([...AS_USED])('%s', (trap, context) =>
    expectVerdicts(context, trap, { toolchain: 4, sandbox: 'without bubblewrap', isBrief: true }),
  );
});
