/** Properties are delivered with a seed. */

import { expect, test } from 'vitest';
import { JS, lines, textOf } from './drafts.ts';

test.for([
  ['fc.assert(p)', 'fc.assert(p, { seed: 42 })'],
  ['fc.assert(\n  p,\n)', 'fc.assert(\n  p,\n  { seed: 42 },\n)'],
  ['fc.check(p, { numRuns: 5 })', 'fc.check(p, { numRuns: 5, seed: 42 })'],
  ['fc.assert(p, { seed: Date.now() })', 'fc.assert(p, { seed: 42 })'],
  ['fc.assert(p, options())', 'fc.assert(p, { ...options(), seed: 42 })'],
  ['const o = {}; fc.assert(p, o); fc.assert(q, o)', 'const o = { seed: 42 }; fc.assert(p, o); fc.assert(q, o)'],
  ['fc.sample(a, 3)', 'fc.sample(a, { numRuns: 3, seed: 42 })'],
  ['holds(p)', 'holds(p, { seed: 42 })'],
  ['fc.assert(p, { endOnFailure: true, seed: 10 })', 'fc.assert(p, { endOnFailure: false, seed: 10 })'],
  ['const o = { endOnFailure: true }; fc.assert(p, o)', 'const o = { endOnFailure: false, seed: 42 }; fc.assert(p, o)'],
  [
    'fc.assert(p, { endOnFailure: isCi, ...a, [seed]: 1 })',
    'fc.assert(p, { endOnFailure: isCi, ...a, [seed]: 1, seed: 42 })',
  ],
  ['let o = {}; o = b; fc.assert(p, o)', 'let o = {}; o = b; fc.assert(p, { ...o, seed: 42 })'],
  ['let seed = 1; seed = 2; fc.assert(p, { seed })', 'let seed = 1; seed = 2; fc.assert(p, { seed: 42 })'],
  [
    'fc.assert(p, { seed: 1 + n }); fc.assert(p, { seed: n1 })',
    'fc.assert(p, { seed: 42 }); fc.assert(p, { seed: 42 })',
  ],
  ['(fc) => fc.check(p)', '(fc) => fc.check(p, { seed: 42 })'],
  ['fc.assert(); fc.property(a); fc.samples(a); fc.a.check(p); a.fc.check(p); a.test.prop(p); test.props(p)'],
  ['(fc) => fc.checks(p)'],
  ['fc.assert(p, { seed: -7 })'],
  ['const seed = 7; fc.assert(p, { seed })'],
  ['assert(p); console.assert(p)'],
])('%j', async ([code, seeded = code]) => {
  const file = (body?: string): string =>
    lines("import fc, { assert as holds } from 'fast-check';", `it('a', () => { fc; holds; ${body} });`);
  expect(await textOf(file(code), JS)).toBe(file(seeded));
});

test('`test.prop` gets a seed', async () => {
  const file = (more: string): string =>
    lines("import { test } from '@fast-check/vitest';", `test.prop([a]${more})('a', f);`);
  expect(await textOf(file(''), JS)).toBe(file(', { seed: 42 }'));
});
