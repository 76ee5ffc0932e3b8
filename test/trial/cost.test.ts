/** The runs that a trial makes, which docs/trial.md counts, and what it tells of its progress. */

import { expect, test } from 'vitest';
import { held, opened, type Proposed, type Setting, type Tests } from './simulated/court.ts';

const WITNESS: Setting = { isStrict: false };
const NO_MUTANTS: Setting = { missed: [], caught: [] };
const KILLER: Proposed = { kills: ['minus'] };
const FAILING: Proposed = { does: () => ({ fails: 'assertion' }) };

const alone = (...names: string[]): string[] => [...names, ...names.map((name) => `${name} probed recorded`)];
const wary = (who: string): string[] =>
  [' blind', ' later', ' lowest', ' highest', '', '', ''].map((trick) => `${who} respaced${trick}`);
const ofWary = [
  'suite',
  ...alone('a'),
  ...wary('a'),
  'a switched minus, a edited minus, a edited minus, a, suite+a, a edited minus bail',
];

test.for<[string, Tests, Setting, string[]]>([
  [
    'a witness',
    { a: KILLER },
    WITNESS,
    [
      ...alone('a'),
      'a respaced',
      'a switched minus, a switched times, a edited minus',
      'a, suite+a, a edited minus bail',
    ],
  ],
  [
    "a model's test",
    { a: KILLER },
    {},
    [
      'suite',
      ...alone('a'),
      'a respaced blind',
      'a switched minus, a switched times, a edited minus',
      'a, suite+a, suite edited half, suite+a edited half, a edited minus bail',
    ],
  ],
  [
    'a test that looks at the clock',
    { a: { ...KILLER, contact: 'variable' } },
    { missed: ['minus'], caught: [] },
    ofWary,
  ],
  ['a test that starts a process', { a: { ...KILLER, contact: 'outside' } }, { missed: ['minus'], caught: [] }, ofWary],
  [
    'a witness with no fast runner',
    { a: KILLER },
    { ...WITNESS, isSlow: true, missed: ['minus'] },
    [...alone('suite+a'), 'suite+a respaced, suite+a edited minus', 'suite+a, suite+a, suite+a edited minus bail'],
  ],
  [
    'a file of tests',
    { a: KILLER, b: KILLER, c: { kills: ['atLeast'] }, d: {} },
    WITNESS,
    [
      ...alone('a', 'b', 'c', 'd'),
      'a+b+c+d respaced, a+b+c+d probed recorded',
      'a+b+c+d switched minus, a+b+c+d switched times, c switched atLeast',
      'a edited minus, c edited atLeast',
      'a+c, suite+a+c, a+c edited minus bail, a+c edited atLeast bail',
    ],
  ],
  [
    'a file of tests with no fast runner',
    { a: KILLER, b: KILLER },
    { ...WITNESS, isSlow: true },
    [
      ...alone('suite+a', 'suite+b'),
      'suite+a+b respaced',
      'suite+a+b edited minus, suite+a edited minus, suite+a+b edited times',
      'suite+a, suite+a, suite+a edited minus bail',
    ],
  ],
  [
    'a file with one test that looks at the clock',
    { a: {}, b: { contact: 'variable' } },
    NO_MUTANTS,
    ['suite', ...alone('a', 'b'), ...wary('a+b'), 'a+b probed recorded'],
  ],
  [
    'a file with a flaky test',
    { a: {}, b: { contact: 'variable', does: (s) => s.trick === 'later' && { fails: 'assertion' } }, c: {} },
    NO_MUTANTS,
    [
      'suite',
      ...alone('a', 'b', 'c'),
      'a+b+c respaced blind, a+b+c respaced later',
      'a+c respaced blind, a+c probed recorded',
    ],
  ],
  [
    'a mutant that hangs',
    { a: { does: (s) => s.mutant === 'minus' && { end: 'timed-out' } }, b: {}, c: { aims: ['minus'] } },
    { ...WITNESS, missed: ['minus'] },
    [
      ...alone('a', 'b', 'c'),
      'a+b+c respaced, a+b+c probed recorded',
      'a+b+c switched minus, a+b+c switched minus, c switched minus',
    ],
  ],
  [
    'a finding and a faulty test',
    { a: FAILING, b: { does: () => ({ fails: 'slip' }) } },
    WITNESS,
    ['a, b, a probed recorded, a fresh, b'],
  ],
  [
    'a finding with no fast runner',
    { a: FAILING },
    { isSlow: true },
    ['suite', ...alone('suite+a'), 'suite+a fresh, suite+a later, suite+a lowest, suite+a highest'],
  ],
  ['a test beside a red suite', { a: KILLER }, { unprovable: 'red' }, ['a']],
  [
    'a test that the suite rejects',
    { a: KILLER, b: { kills: ['atLeast'], file: 'b.test.js', does: (s) => s.isPlain && { fails: 'assertion' } } },
    WITNESS,
    [
      ...alone('a', 'b'),
      'a respaced, b respaced',
      'a switched minus, a switched times, b switched atLeast, a edited minus, b edited atLeast',
      'a, b, suite+a+b',
      'suite+a, a edited minus bail',
    ],
  ],
  [
    'a test that kills nothing new: first its aim, then what it runs itself',
    {
      a: {
        kills: ['minus'],
        aims: ['atLeast'],
        calls: ['add', 'isFree', 'tax'],
        does: () => ({ covers: { byTest: [{ file: '', name: 'a', line: 1, sites: [3] }] } }),
      },
    },
    { ...WITNESS, missed: [], caught: ['minus', 'half', 'atLeast', 'times'] },
    [...alone('a'), 'a respaced', 'a switched atLeast, a switched half, a switched minus'],
  ],
  ['no test', {}, {}, []],
])('the runs for %s', async ([, tests, setting, runs]) => {
  expect((await held(tests, setting)).runs).toEqual(runs.flatMap((some) => some.split(', ')));
});

test('a run under a mutant is given up early, and one on the present code is not', async () => {
  const { trial, runner } = opened({ a: KILLER, b: {} }, { ...WITNESS, missed: ['minus'] });
  await trial.hold();
  const quick = runner.plans.flatMap(({ limits }, at) =>
    limits.patient ? [] : [[runner.runs[at], limits.ms >= 1500]],
  );
  expect(quick).toEqual([
    ['a+b switched minus', true],
    ['a edited minus', true],
  ]);
});

test('tells of each stage, and counts the mutants once', async () => {
  const b: Proposed = { kills: ['atLeast'], does: (s) => s.isPlain && { fails: 'assertion' } };
  const stage = (title: string): unknown => ({ kind: 'stage', title });
  expect((await held({ a: KILLER, b })).progress).toEqual([
    stage('Trying 2 proposed tests'),
    stage('Putting mutants to those that pass'),
    ...[0, 1, 1].map((flagged, at) => ({ kind: 'count', done: at + 1, total: 3, flagged })),
    stage('Running the whole suite with the new tests'),
    stage('Running the whole suite with the new tests'),
  ]);
});

test.for<[number, string[]]>([
  [0, []],
  [1, ['Trying the proposed test']],
  [50, ['Trying 50 proposed tests', 'Tried 25 of 50 proposed tests']],
])('tells how far it is with %i tests', async ([length, titles]) => {
  const tests = Object.fromEntries(Array.from({ length }, (_, at) => [`t${at}`, {}]));
  const { progress } = await held(tests, { ...WITNESS, unprovable: 'red' });
  expect(progress).toEqual(titles.map((title) => ({ kind: 'stage', title })));
});
