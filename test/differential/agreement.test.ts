/** The quick mode: a few mutants of a generated project, under a fast runner and under the reference runner. */

import { expect, test } from 'vitest';
import { compare, isDetected } from './compare.ts';
import type { Runner } from './subjects.ts';

/** One runner of each build: modules through Vite, modules of Node.js, and forks. The long mode has all six. */
test.for<{ runner: Runner; seed: number; count: number }>([
  { runner: 'vitest', seed: 5, count: 2 },
  { runner: 'pytest', seed: 3, count: 2 },
  { runner: 'mocha', seed: 4, count: 3 },
])('$runner and the reference runner detect the same mutants', async ({ runner, seed, count }, context) => {
  const { mutants, disagreements } = await compare(context, seed, runner, '--max-mutants', String(count));
  expect(disagreements).toEqual([]);
  // Agreement says little if the fast runner hands over, or if one answer fits all.
  expect(new Set(mutants.map(({ judgedBy }) => judgedBy))).toEqual(new Set([runner]));
  expect(new Set(mutants.map(isDetected))).toEqual(new Set([true, false]));
});
