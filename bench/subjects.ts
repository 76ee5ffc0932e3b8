/** The real projects on which testbite and its peers are compared. Their code comes from npm at run time. */

import type { Files } from './files.ts';
import type { Packages } from './npm.ts';
import type { Peer } from './peer.ts';
import { TSCONFIG, vitest, vitestConfig, type Runner } from './runners.ts';
import { stryker } from './stryker.ts';

/** Subjects that share a speed target: how many times faster than their peer testbite must be. */
export interface Group {
  name: string;
  /** For each subject, inclusive. */
  minRatio: number;
  /** For the geometric mean over the group, inclusive. */
  minMeanRatio?: number;
}

export interface Subject {
  name: string;
  /** A published package, and its folder that holds both code and tests. */
  source: { name: string; version: string; folder: string };
  runner: Runner;
  peer: Peer;
  group: Group;
  /** What the tests need besides the runner. */
  packages: Packages;
  /** The configuration that the published package leaves out. */
  files: Files;
  /** Files, or `file:first-last` with inclusive lines. */
  mutate: string[];
}

const libraries: Group = { name: 'Vitest libraries', minRatio: 4, minMeanRatio: 10 };
const components: Group = { name: 'components under jsdom', minRatio: 2 };

function zod(name: string, testFolder: string, tests: string[], mutate: string[]): Subject {
  return {
    name,
    source: { name: 'zod', version: '4.6.7', folder: 'src' },
    runner: vitest,
    peer: stryker,
    group: libraries,
    packages: {},
    files: {
      'tsconfig.json': TSCONFIG,
      'vitest.config.ts': vitestConfig({ include: tests.map((test) => `${testFolder}/${test}.test.ts`) }, [
        [/^zod$/, './src/index.ts'],
        [/^zod\/(.+)$/, './src/$1/index.ts'],
      ]),
    },
    mutate,
  };
}

export const SUBJECTS: Subject[] = [
  zod(
    'zod-v3',
    'src/v3/tests',
    ['object', 'enum', 'nativeEnum', 'pickomit', 'partials', 'discriminated-unions'],
    ['src/v3/types.ts:2424-2900', 'src/v3/types.ts:3070-3225', 'src/v3/types.ts:4071-4222'],
  ),
  {
    name: 'svg-pathdata',
    source: { name: 'svg-pathdata', version: '9.0.0', folder: 'src' },
    runner: vitest,
    peer: stryker,
    group: libraries,
    packages: {},
    files: {
      'tsconfig.json': TSCONFIG,
      'vitest.config.ts': vitestConfig({ include: ['src/tests/*.test.ts'] }, [[/^@jest\/globals$/, 'vitest']]),
    },
    mutate: ['src/transformers/reverse_path.ts', 'src/transformers/remove_collinear.ts', 'src/SVGShapes.ts'],
  },
  zod(
    'zod-v4',
    'src/v4/classic/tests',
    ['object', 'optional', 'recursive-types'],
    ['src/v4/core/schemas.ts:2098-2440'],
  ),
  {
    name: 'components',
    source: { name: 'react-calendar', version: '5.1.0', folder: 'src' },
    runner: vitest,
    peer: stryker,
    group: components,
    packages: {
      '@testing-library/dom': '^10.0.0',
      '@testing-library/jest-dom': '^6.0.0',
      '@testing-library/react': '^16.0.0',
      '@wojtekmaj/date-utils': '^1.1.3',
      clsx: '^2.0.0',
      'get-user-locale': '^2.2.1',
      jsdom: 'latest',
      react: '^18.2.0',
      'react-dom': '^18.2.0',
    },
    files: {
      'tsconfig.json': TSCONFIG,
      'vitest.config.ts': vitestConfig({
        include: ['src/{Flex,Tile,MonthView}.spec.tsx', 'src/MonthView/*.spec.tsx'],
        environment: 'jsdom',
        setupFiles: ['./vitest.setup.ts'],
      }),
      'vitest.setup.ts': [
        "import '@testing-library/jest-dom/vitest';",
        "import { cleanup } from '@testing-library/react';",
        "import { afterEach } from 'vitest';",
        '',
        'afterEach(cleanup);',
        '',
      ].join('\n'),
    },
    mutate: [
      'src/Flex.tsx',
      'src/Tile.tsx',
      'src/MonthView/Day.tsx',
      'src/MonthView/Days.tsx',
      'src/MonthView/WeekNumbers.tsx',
    ],
  },
];
