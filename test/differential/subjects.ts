/** The project that a seed stands for, under each fast runner. */

import { type Dialect, javascriptFiles } from './javascript.ts';
import { diceOf, pick, planOf } from './plan.ts';
import { pythonFiles } from './python.ts';

export const RUNNERS = ['vitest', 'pytest', 'jest', 'unittest', 'mocha', 'node'] as const;
export type Runner = (typeof RUNNERS)[number];

export interface Subject {
  files: Record<string, string>;
  /** A folder of test/toolchains. */
  toolchain: string;
}

const SETUPS: Record<Runner, [toolchain: string, dialect?: Dialect][]> = {
  vitest: [
    ['vitest-4', 'typescript'],
    ['vitest-4', 'esm'],
    ['vitest-3', 'typescript'],
  ],
  jest: [
    ['jest-30', 'commonjs'],
    ['jest-30', 'typescript'],
    ['jest-29', 'commonjs'],
  ],
  mocha: [
    ['mocha-11', 'commonjs'],
    ['mocha-11', 'esm'],
    ['mocha-12', 'esm'],
  ],
  // A project's packages come from a toolchain, and node:test needs none of them.
  node: [
    ['mocha-11', 'commonjs'],
    ['mocha-11', 'esm'],
  ],
  pytest: [['python-7'], ['python-8'], ['python-9']],
  unittest: [['python-plain']],
};

export function subjectOf(seed: number, runner: Runner): Subject {
  const dice = diceOf(seed);
  const plan = planOf(dice);
  const [toolchain, dialect = 'esm'] = pick(dice, SETUPS[runner]);
  const isPython = runner === 'pytest' || runner === 'unittest';
  return { toolchain, files: isPython ? pythonFiles(plan, runner) : javascriptFiles(plan, runner, dialect) };
}
