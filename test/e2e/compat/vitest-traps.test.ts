import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

// That trap's fixed port belongs to traps.test.ts, which may be running now.
const portless = trapsOf('vitest').filter((trap) => trap !== 'vitest-shared-port');

describe.for([3, 5] as const)('Vitest %i', (major) => {
  test.for(portless)('%s', (trap, context) => expectVerdicts(context, trap, major, 'without bubblewrap'));
});
