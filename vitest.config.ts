import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
