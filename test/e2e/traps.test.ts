import { describe, test } from 'vitest';
import { SANDBOXES } from './project.ts';
import { spring, traps } from './spring.ts';

describe.for(SANDBOXES)('Vitest 4, %s', (sandbox) => {
  test.for(traps)('%s', (trap, context) => spring(context, trap, 4, sandbox));
});
