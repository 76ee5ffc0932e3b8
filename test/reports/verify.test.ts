/** The reports of `verify`. */

import { expect, test } from 'vitest';
import type { ReceiptReplay } from '../../src/jobs/verify/receipts.ts';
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

function withReceipt(state: ReceiptReplay['state']): string {
  const replay = {
    test: { file: 'a.witness.test.ts', name: 'f(1) gives 2', sentence: '' },
    mutant: { id: 'a', file: 'src/a.ts', original: '<', replacement: '<=' },
    state,
  };
  const receipts = { replays: [replay], total: 1, notReached: 0, isPruned: false };
  return verifyText({ ...replaysOf([{}]), receipts }, PLAIN);
}

test('labels the count of verdicts beside that of receipts', () => {
  expect(withReceipt('test-gone')).toContain(
    'Verdicts of the last report: 1 agreed, 0 disagreed.\nReceipts name 1 mutant:',
  );
});

test('advises deleting a test only when the code has moved on from it', () => {
  const states = ['holds', 'test-gone', 'code-changed', 'kills-no-more', 'fails-now', 'unknown'] as const;
  expect(states.filter((state) => withReceipt(state).includes('delete the test.'))).toEqual([
    'code-changed',
    'fails-now',
  ]);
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
