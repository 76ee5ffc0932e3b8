import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONGEST = /\/e2e\/(?:.*traps|cache|monorepos|runners)[^/]*$/;
const isLong = ({ moduleId }: TestSpecification): number => Number(LONGEST.test(moduleId));

/** Vitest starts with the largest files, but those are not the longest to run. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    // oxlint-disable-next-line unicorn/no-array-sort
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  oxc: { include: /\.[cm]?ts$/ },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    // Much of an end-to-end test is waiting.
    maxWorkers: Math.max(4, availableParallelism() >> 1),
    sequence: { sequencer: LongestFirst },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
