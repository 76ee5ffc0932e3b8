import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

describe('Vitest 4, with bubblewrap', () => {
  test.for(trapsOf('vitest'))('%s', (trap, context) => expectVerdicts(context, trap, 4, 'with bubblewrap'));
});

// The other majors, in compat/, run every further trap without it.
describe('Vitest 4, without bubblewrap', () => {
  test.for(['vitest-destructive', 'vitest-shared-port'])('%s', (trap, context) =>
    expectVerdicts(context, trap, 4, 'without bubblewrap'),
  );
});
