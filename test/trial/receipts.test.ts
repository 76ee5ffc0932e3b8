/** The receipt of a delivered test, and finding that test again. */

import { expect, test } from 'vitest';
import type { Ruling } from '../../src/trial/proposal.ts';
import { hasTest, receiptOf } from '../../src/trial/receipts.ts';
import { targetsWith } from './simulated/cart.ts';

test.for([
  ['export function add(a, b) { return a + b; }', 'add'],
  ['export const sum = a + b;', undefined],
])('a receipt names the test, and each kill as a later run will, in %j', async ([text, within]) => {
  const [target, source] = [targetsWith().get('cart.js')!, { file: 'cart.js', text: text! }];
  const [{ language }, targets] = [target, new Map([[source.file, { ...target, source }]])];
  const mutants = await language.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
  const mutant = mutants.find(({ replacement }) => replacement === 'a - b')!;
  const named = { file: 'a.test.js', name: 'adds', sentence: 'It adds.' };
  const ruling = { proposal: { ...named, text: '' }, kills: [mutant] } as Ruling;
  const kill = { file: 'cart.js', within, original: 'a + b', replacement: 'a - b', id: mutant.id };
  expect(await receiptOf(ruling, targets)).toEqual({
    kind: 'test',
    ...named,
    kills: [{ ...kill, fingerprint: expect.any(String) }],
  });
});

test.for<[string, string, string, boolean]>([
  ['a.py', 'def test_b(): ...\nasync def  test_a (n): ...', 'test_a', true],
  ['a.py', 'test_a()\ndef test_ab(): "test_a"', 'test_a', false],
  ['a.js', String.raw`it('it\'s', f)`, "it's", true],
  ['a.js', String.raw`it("a\\b", f)`, String.raw`a\b`, true],
  ['a.js', 'it(`adds`, f)', 'adds', true],
  ['a.js', "it('adds two', adds, f(adds, 1))", 'adds', false],
  ['a.js', "it('adds ' + f({ a }) + '!', f)", 'adds ${f({ a })}!', true],
  ['a.js', "it('adds ' + a + '!', f)", 'adds ${a}', false],
  ['a.js', "it('also adds ' + a, f)", 'adds ${a}', false],
])('%s with %j has %j: %s', ([file, text, name, has]) => {
  expect(hasTest({ file, text }, name)).toBe(has);
});
