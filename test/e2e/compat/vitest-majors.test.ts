import { describe } from 'vitest';
import { testMajor } from '../vitest-major.ts';

describe.for([3, 5] as const)('Vitest %i', (major) => {
  testMajor(major);
});
