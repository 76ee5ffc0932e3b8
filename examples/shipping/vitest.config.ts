import { defineConfig } from 'vitest/config';

// Without a config here, Vitest would find that of the repository above.
export default defineConfig({ test: { include: ['test/**/*.test.ts'] } });
