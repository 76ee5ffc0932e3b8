import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isTraps = ({ moduleId }: TestSpecification): number => Number(/traps[^/]*$/.test(moduleId));

/** Vitest starts with the largest files, but the traps are short to write and the longest to run. */
class TrapsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    // oxlint-disable-next-line unicorn/no-array-sort
    return (await super.sort(files)).toSorted((a, b) => isTraps(b) - isTraps(a));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    // Much of an end-to-end test is waiting.
    maxWorkers: Math.max(4, availableParallelism() >> 1),
    sequence: { sequencer: TrapsFirst },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
