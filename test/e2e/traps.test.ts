import { describe, test } from 'vitest';
import { SANDBOXES } from './project.ts';
import { expectVerdicts, trapsOf } from './trap.ts';

describe.for(SANDBOXES)('Vitest 4, %s', (sandbox) => {
  test.for(trapsOf('vitest'))('%s', (trap, context) => expectVerdicts(context, trap, 4, sandbox));
});
