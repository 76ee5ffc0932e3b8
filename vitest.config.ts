import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONGEST = /\/e2e\/(?:.*traps|cache|harden|leaks|hunt-browser|outside-state|runners|set-aside|trial)[^/]*$/;
const lengthOf = ({ moduleId }: TestSpecification): number =>
  Number(LONGEST.test(moduleId)) + Number(moduleId.includes('/e2e/'));

/** Vitest starts with the largest files, but those are not the longest to run. Short ones keep every core busy to the end. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    // oxlint-disable-next-line unicorn/no-array-sort
    return (await super.sort(files)).toSorted((a, b) => lengthOf(b) - lengthOf(a));
  }
}

/** What `npm run test:quick` leaves out: all end-to-end files but one, and the others that start many processes. */
const SLOW = [
  'e2e/!(many-sources)',
  'apps/life',
  'benchmark/apps',
  'copy/{large,python}',
  'differential/agreement',
  'hunt/facade-markers',
  'jobs/waive',
  'languages/properties',
  'project/{base,scope-changes}',
  'review/expected-failure',
].map((name) => `test/${name}.test.ts`);

/** Other versions of each runner, compilers, workspace tools, and the package as npm installs it: `npm run test:compat`. */
const COMPAT = 'test/e2e/compat/*.test.ts';

/** What judges testbite's own mutants, in `npm run self-check`. */
const SELF = [
  'test/{engine,library,trial}/**/*.test.ts',
  'test/project/{base,choices,ci-target,generated,patch,roles,scope-changes,scope-paths,selection}.test.ts',
];
const FILES: Record<string, string[]> = { compat: [COMPAT], self: SELF };

export default defineConfig(({ mode }) => ({
  oxc: { include: /\.[cm]?ts$/ },
  test: {
    include: FILES[mode] ?? ['test/**/*.test.ts'],
    exclude: [
      'test/fixtures/**',
      'test/toolchains/**',
      ...(mode === 'compat' ? [] : [COMPAT]),
      ...(mode === 'quick' ? SLOW : []),
    ],
    // Loading src/ anew for each file would cost more than most files do. So no test may use `vi.mock`.
    // A mutant, though, should meet only the files that reach it.
    isolate: mode === 'self',
    // The built files need no compiling.
    server: { deps: { external: [/\/dist\//] } },
    setupFiles: ['test/between-files.ts'],
    // Much of an end-to-end test is waiting.
    maxWorkers: Math.max(mode === 'quick' ? 2 : 4, availableParallelism() >> 1),
    sequence: { sequencer: LongestFirst },
    testTimeout: mode === 'self' ? 20_000 : 180_000,
    hookTimeout: 180_000,
  },
}));
