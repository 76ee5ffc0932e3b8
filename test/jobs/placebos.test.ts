/** The gate on placebo tests, and the failures that clear a suspect. */

import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { CheckResult } from '../../src/core/result.ts';
import type { Failure } from '../../src/core/run.ts';
import { clears } from '../../src/engine/placebos/evidence.ts';
import { type Suspect, suspectsAmong } from '../../src/engine/placebos/suspects.ts';
import type { Target } from '../../src/engine/target.ts';
import { assess } from '../../src/jobs/gates.ts';
import { javascript } from '../../src/languages/javascript/index.ts';
import { fileWith, resultOf } from '../reports/results.ts';

const TEST = { file: 'a.test.js', name: 'cart > sums' };
const PLACEBO = { ...TEST, line: 1, reason: 'it has no assertion' };

test.each<[string, Partial<CheckResult>, number]>([
  ['none', { placebos: { tests: [], gaps: [] } }, 0],
  ['one, whatever else is unknown', { placebos: { tests: [PLACEBO], gaps: ['why'] }, stopped: 'max-time' }, 1],
  ['a gap', { placebos: { tests: [], gaps: ['why'] } }, 3],
  ['a run that was stopped', { placebos: { tests: [], gaps: [] }, stopped: 'max-time' }, 3],
  ['a report in which they were not sought', {}, 3],
])('the gate, for %s', (_name, rest, exitCode) => {
  const result = resultOf([fileWith({ Killed: 1 })], rest);
  expect([{ failOnPlacebo: true }, {}].map((gates) => assess(result, gates).exitCode)).toEqual([exitCode, 0]);
});

test.each<[string, Partial<Failure>, Partial<Suspect>, boolean]>([
  ['its own assertion', { kind: 'assertion' }, {}, true],
  ["another test's assertion", { kind: 'assertion', test: { ...TEST, name: 'other' } }, {}, false],
  ["a namesake's assertion", { kind: 'assertion', line: 2 }, { ownLines: [1] }, false],
  ['an assertion that may be either', { kind: 'assertion' }, { ownLines: [1] }, false],
  ['its own assertion, beside a namesake', { kind: 'assertion', line: 1 }, { ownLines: [1] }, true],
  ['an assertion in the code under test', { kind: 'assertion', origin: 'a.js' }, {}, false],
  ["a fixture's assertion", { kind: 'hook', message: 'AssertionError: open' }, {}, true],
  [
    "an assertion in Mocha's hook",
    { kind: 'hook', error: 'AssertionError', test: { ...TEST, name: '"after each" hook for "sums"' } },
    {},
    true,
  ],
  ['an error that a helper throws', { error: 'Error', origin: 'test/helpers.js' }, {}, true],
  ['a crash in the test', { error: 'TypeError', origin: TEST.file }, {}, false],
  ['an error that the code throws', { error: 'RangeError', origin: 'a.js' }, {}, false],
  ["a validator's error", { error: 'RangeError', origin: 'a.js' }, { mayRelyOnThrow: true }, true],
  ["a validator's crash", { error: 'TypeError', origin: 'a.js' }, { mayRelyOnThrow: true }, false],
  ['an error after a late assertion', { test: undefined }, { flaw: 'unawaited' }, true],
])('whether a suspect is cleared by %s', (_name, failed, suspected, isCleared) => {
  const failure: Failure = { kind: 'throw', test: TEST, message: 'no', ...failed };
  const suspect: Suspect = {
    ...PLACEBO,
    cases: [TEST.name],
    reached: [],
    flaw: 'none',
    mayRelyOnThrow: false,
    ...suspected,
  };
  const targets = new Map([['a.js', { language: javascript } as Target]]);
  expect(clears(failure, suspect, targets, true)).toBe(isCleared);
});

test.each([
  ['their lines', [1, 2], [{ ownLines: [2], isUncertain: false }]],
  [
    'nothing',
    [0, 0],
    [
      { ownLines: [], isUncertain: true },
      { ownLines: [], isUncertain: true },
    ],
  ],
])('a suspect and a sound test of one title, told apart by %s', async (_name, lines, expected) => {
  const text = `it('sums', () => expect(Cart.sum()).toBe(1));\nit('sums', () => Cart.sum());`;
  const declared = await javascript.tests({ file: TEST.file, text }, { root: import.meta.dirname });
  const ran = lines.map((line) => ({ ...TEST, name: 'sums', line, sites: [1] }));
  expect(suspectsAmong(ran, declared, () => [{} as Mutant])).toMatchObject(expected);
});
