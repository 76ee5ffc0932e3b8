import { testMajor } from './vitest-major.ts';

testMajor(4);
