/** The real projects on which testbite and its peers are compared. Their code comes from npm at run time. */

import { type Files, toJson } from './files.ts';
import type { Manifest, Packages } from './npm.ts';
import type { Peer } from './peer.ts';
import { jestWithSwc, mocha, nodeTest, TSCONFIG, vitest, vitestConfig, type Runner } from './runners.ts';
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
  /** A published package, and where it has its code and tests. */
  source: { name: string; version: string; paths: string[] };
  manifest?: Pick<Manifest, 'type' | 'main'>;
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
    source: { name: 'zod', version: '4.6.7', paths: ['src'] },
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

const SVG_FILES = ['src/transformers/reverse_path.ts', 'src/transformers/remove_collinear.ts', 'src/SVGShapes.ts'];

export const SUBJECTS: Subject[] = [
  zod(
    'zod-v3',
    'src/v3/tests',
    ['object', 'enum', 'nativeEnum', 'pickomit', 'partials', 'discriminated-unions'],
    ['src/v3/types.ts:2424-2900', 'src/v3/types.ts:3070-3225', 'src/v3/types.ts:4071-4222'],
  ),
  {
    name: 'svg-pathdata',
    source: { name: 'svg-pathdata', version: '9.0.0', paths: ['src'] },
    runner: vitest,
    peer: stryker,
    group: libraries,
    packages: {},
    files: {
      'tsconfig.json': TSCONFIG,
      'vitest.config.ts': vitestConfig({ include: ['src/tests/*.test.ts'] }, [[/^@jest\/globals$/, 'vitest']]),
    },
    mutate: SVG_FILES,
  },
  zod(
    'zod-v4',
    'src/v4/classic/tests',
    ['object', 'optional', 'recursive-types'],
    ['src/v4/core/schemas.ts:2098-2440'],
  ),
  {
    name: 'components',
    source: { name: 'react-calendar', version: '5.1.0', paths: ['src'] },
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
  {
    name: 'jest',
    source: { name: 'svg-pathdata', version: '9.0.0', paths: ['src'] },
    runner: jestWithSwc,
    peer: stryker,
    group: { name: 'Jest', minRatio: 8 },
    packages: {},
    files: {
      'jest.config.json': toJson({
        roots: ['<rootDir>/src'],
        transform: { '^.+\\.tsx?$': ['@swc/jest', {}] },
        moduleNameMapper: { '(.+)\\.js': '$1' },
        extensionsToTreatAsEsm: ['.ts'],
      }),
    },
    mutate: SVG_FILES,
  },
  {
    name: 'mocha',
    source: { name: 'json-schema-compare', version: '0.2.2', paths: ['src', 'test'] },
    manifest: { type: 'commonjs', main: 'src/index.js' },
    runner: mocha('test/specs'),
    peer: stryker,
    group: { name: 'Mocha', minRatio: 3 },
    packages: { chai: '^4.0.0', lodash: '^4.17.4' },
    files: {},
    mutate: ['src/index.js'],
  },
  {
    name: 'node',
    source: { name: 'find-my-way', version: '9.11.0', paths: ['index.js', 'lib', 'test'] },
    manifest: { type: 'commonjs' },
    runner: nodeTest('test/*.test.js'),
    peer: stryker,
    group: { name: 'node:test', minRatio: 5 },
    packages: {
      'fast-deep-equal': '^3.1.3',
      'fast-querystring': '^1.0.0',
      'safe-regex2': '^5.0.0',
      proxyquire: '^2.0.0',
      rfdc: '^1.0.0',
    },
    files: {},
    mutate: ['lib/pretty-print.js', 'lib/strategies/accept-version.js'],
  },
];
