/** Which runs earn a test its cell, for endings that real tests give only by chance. */

import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Failure, Run, Unsure } from '../../src/core/run.ts';
import type { Proof } from '../../src/engine/placebos/proof.ts';
import { baselineOf } from '../../src/engine/survey.ts';
import { instrumentAll } from '../../src/engine/target.ts';
import { languageOf } from '../../src/languages/index.ts';
import { Audition } from '../../src/matrix/audition.ts';

const file = 'a.test.js';
const PASSED: Run = {
  end: 'passed',
  failures: [],
  durationMs: 1,
  contact: 'none',
  inputs: [],
  altered: [],
  blocked: [],
};
const own: Failure = { kind: 'assertion', test: { file, name: 'own' }, message: 'no' };
const neighbour: Failure = { ...own, test: { file, name: 'other' } };
const failed = (...failures: Failure[]): Run => ({ ...PASSED, end: 'failed', failures });
const byChance: Run = { ...failed(own), contact: 'variable' };

/** `answer` gets the number of each run, and whether it has the mutant. */
async function statusAfter(answer: (isMutated: boolean, nth: number) => Run | Unsure, count = 1): Promise<string> {
  const [source, language] = [{ file: 'a.js', text: 'f(1 + 2);' }, languageOf('a.js')!];
  const mutants = await language.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
  const targets = await instrumentAll([{ source, language, mutants, lines: 'all' }]);
  let runs = 0;
  const proof: Pick<Proof, 'mutated' | 'firstThatPasses'> = {
    mutated: async () => answer(true, runs++),
    firstThatPasses: async ([only]) => (answer(false, runs++) === PASSED ? { only: only!, run: PASSED } : undefined),
  };
  const audition = new Audition(proof, targets, baselineOf({ id: file, files: [file] }, PASSED), {
    test: { file, name: 'own', lines: { first: 1, last: 1 }, isSkipped: false, strays: [] },
    cases: ['own'],
    reached: Array.from({ length: count }, (): Mutant => mutants[0]!),
    further: () => [],
  });
  return (await audition.hold()).status;
}

test.for<[string, Run | Unsure, string]>([
  ['its own failure', failed(own, neighbour), 'earned'],
  ['a failure that touches the clock, and repeats', byChance, 'earned'],
  ["a neighbour's failure", failed(neighbour), 'unearned'],
  ["its failure after a neighbour's", failed(neighbour, own), 'unknown'],
  ['a load error', failed({ ...own, kind: 'load' }), 'unearned'],
  ["its runner's timeout", failed({ ...own, kind: 'throw', message: 'Test timed out in 50ms.' }), 'unearned'],
  ['a hang', { ...PASSED, end: 'timed-out' }, 'unearned'],
  ['a blocked write', { ...failed(own), blocked: ['/a'] }, 'unknown'],
  ['a run that the runner doubts', { unsure: 'why' }, 'unknown'],
])('after %s', async ([, run, status]) => {
  expect(await statusAfter((isMutated) => (isMutated ? run : PASSED))).toBe(status);
});

test.for([1, 2, 3])('a test that fails one run in %i, mutant or not, earns nothing', async (period) => {
  expect(await statusAfter((_, nth) => (nth % period === 0 ? byChance : PASSED))).toBe('unknown');
});

test('a test is not called unearned on a part of its mutants', async () => {
  expect(await statusAfter(() => PASSED, 201)).toBe('unknown');
});
