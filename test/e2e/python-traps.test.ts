import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from './trap.ts';

describe('pytest 9, with bubblewrap', () => {
  test.for(trapsOf('pytest'))('%s', (trap, context) => expectVerdicts(context, trap, { toolchain: 'python-plain' }));
});
