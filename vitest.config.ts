import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    // Much of an end-to-end test is waiting.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
