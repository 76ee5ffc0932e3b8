/** The reports of `verify`. */

import { expect, test } from 'vitest';
import { verifyJson, verifyText } from '../../src/reports/verify.ts';
import { replaysOf } from './results.ts';

const PLAIN = { color: false, verbose: false };
const MIXED = replaysOf(
  [
    {},
    { observed: 'failed', agrees: false, detail: '\u001B[31mexpected 1 to be 2\u001B[39m' },
    { reported: 'Killed', observed: 'unknown', agrees: false, detail: 'The result varies.' },
  ],
  { replayable: 40, chosen: 5, stopped: 'max-time' },
);

test('shows what disagreed, what is unknown and what was not reached', () => {
  expect(verifyText(MIXED, PLAIN)).toMatchInlineSnapshot(`
    "Replayed 3 of 40 verdicts with \`vitest run\` (1 min 5 s)

    Disagreed
      src/a.ts:2:3  reported as Survived, but the tests failed
        - a < b
        + a <= b
        expected 1 to be 2

    Unknown
      src/a.ts:3:3  reported as Killed, but the replay gave no answer
        - a < b
        + a <= b
        The result varies.

    Partial report: the run reached --max-time.
    1 agreed, 1 disagreed, 1 unknown, 2 not reached.

    Next
      If the tests and their set-up are as they were, either a test is flaky or the report is wrong.
      To see which, make the edit by hand and run the command above a few times.
    "
  `);
});

test('lists agreements only under --verbose', () => {
  const result = replaysOf([{}]);
  expect(verifyText(result, PLAIN)).toBe(
    'Replayed 1 of 1 verdict with `vitest run` (1 min 5 s)\n\n1 agreed, 0 disagreed.\n',
  );
  expect(verifyText(result, { ...PLAIN, verbose: true })).toContain(
    'src/a.ts:1:3  reported as Survived, and the tests passed',
  );
});

test('says when there is nothing to replay', () => {
  expect(verifyText(replaysOf([]), PLAIN)).toBe('The report holds no verdict that can be replayed.\n');
});

test('gives the counts and every replay as JSON', () => {
  expect(JSON.parse(verifyJson(MIXED))).toEqual({
    testbite: { version: expect.any(String), formatVersion: 1 },
    command: 'vitest run',
    replayable: 40,
    chosen: 5,
    agreed: 1,
    disagreed: 1,
    unknown: 1,
    stopped: 'max-time',
    replays: MIXED.replays,
  });
});
