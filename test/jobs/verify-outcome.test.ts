/** The exit code of `verify`, with receipts and with unjudged mutants. */

import { expect, test } from 'vitest';
import { exitCodeOf, type Verification } from '../../src/jobs/verify/outcome.ts';
import type { ReceiptReplay } from '../../src/jobs/verify/receipts.ts';
import { verifyText } from '../../src/reports/verify.ts';
import { replaysOf } from '../reports/results.ts';

function withReceipt(state: ReceiptReplay['state'], isPruned = false): Verification {
  const test = { file: 'a.test.js', name: 'adds', sentence: '' };
  const replays = [{ test, mutant: { id: 'a', file: 'a.js', original: 'a + b', replacement: 'a - b' }, state }];
  return { ...replaysOf([]), noReportBecause: '', receipts: { total: 1, replays, notReached: 0, isPruned } };
}

test.for([
  ['holds', 0],
  ['test-gone', 0],
  ['code-changed', 0],
  ['kills-no-more', 1],
  ['fails-now', 1],
  ['unknown', 3],
] as const)('a receipt that is `%s` gives %i', ([state, code]) => {
  expect(exitCodeOf(withReceipt(state))).toBe(code);
});

test('a receipt that no longer kills is shown, and fails nothing once it is dropped', () => {
  expect(verifyText(withReceipt('kills-no-more'), { color: false, verbose: false })).toContain(
    'a.test.js > adds\n    a.js  a + b → a - b: the test no longer fails with this edit',
  );
  expect(exitCodeOf(withReceipt('kills-no-more', true))).toBe(0);
});

test('a report of only unjudged mutants verifies nothing, unlike one of only ignored ones', () => {
  expect([2, 0].map((unjudged) => exitCodeOf({ ...replaysOf([]), unjudged }))).toEqual([3, 0]);
});
