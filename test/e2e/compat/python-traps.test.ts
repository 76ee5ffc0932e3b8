import { describe, test } from 'vitest';
import { expectVerdicts, trapsOf } from '../trap.ts';

describe.for(['python-7', 'python-8'])('%s, without bubblewrap', (toolchain) => {
  test.for(trapsOf('pytest'))('%s', (trap, context) => expectVerdicts(context, trap, toolchain, 'without bubblewrap'));
});
