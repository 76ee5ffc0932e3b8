import { expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { editOf, instrumented, everyMutantOf, shown } from './sources.ts';

/** The mutants that drop imports, grouped by their key. */
async function groups(text: string, file = 'a.tsx'): Promise<string[][]> {
  const mutants = await everyMutantOf(text, { file });
  const { placements } = await instrumented({ file, text }, mutants);
  const byKey = new Map<string, string[]>();
  for (const mutant of mutants) {
    const key = placements.get(mutant.id)!.recompiles;
    if (key !== undefined) byKey.set(key, [...(byKey.get(key) ?? []), shown(text, mutant)]);
  }
  return [...byKey.values()];
}

test('gives one key to the mutants that drop the same declarations', async () => {
  const text = `import { a } from './a'; import b from './b'; function f() { a(); return b + c; }`;
  expect(await groups(text)).toEqual([['{ a(); return b + c; } → {}'], ['a(); → ;'], ['b + c → undefined']]);
  expect(await groups(`import * as a from './a'; function f() { a.b(); }`)).toEqual([
    ['{ a.b(); } → {}', 'a.b(); → ;'],
  ]);
});

test('sees what a replacement keeps', async () => {
  const text = `import { a } from './a'; import { b } from './b'; import { c } from './c'; x = a.filter(b); x = !c;`;
  expect(await groups(text)).toEqual([['a.filter(b) → a']]);
  expect(await groups(`import { a } from './a'; x = y.a.filter(a);`)).toEqual([['y.a.filter(a) → y.a']]);
  expect(await groups(`import { a } from './a'; switch (x) { case a: break; }`)).toEqual([]);
  expect(await groups(`import { a } from './a'\nx = y\n!(a) || z\n[0]`)).toEqual([
    ['!(a) || z\n[0] → true', '!(a) || z\n[0] → false'],
  ]);
});

test.each([
  'x = a;',
  'x = b;',
  'x = { a };',
  'x = y[a];',
  'export { a };',
  'export default b;',
  'class X extends b {}',
  'x = <b.C />;',
  'x = <C />;',
  'function g(y = a) {}',
  'if (import.meta.vitest) { a; }',
  'for (const a of y); x = a;',
  'import D = b.D; x = D;',
])('stays silent while `%s` uses the declaration', async (use) => {
  expect(await groups(`import { a, b, C } from './a'; a(); ${use}`)).toEqual([]);
});

test.each([
  'let x: typeof a | b;',
  'class X implements b {}',
  'export type { a };',
  'export { type a };',
  'export { b };',
  `export { a } from './other';`,
  'x = y.a;',
  'x = <a b />;',
  'a: for (const x of y) continue a;',
  'x = function (a) { return; x = a; };',
  'x = function a() { x = a; };',
  'x = function () { x = a; if (y) var a; };',
  'x = class { a; constructor(private b) { x = b; } };',
  'for (const { a } of y) x = a;',
  'try {} catch (a) { x = a; }',
  'switch (x) { case y: let a; default: x = a; }',
  'enum E { a, c = a }',
])('does not take `%s` for a use', async (mention) => {
  expect(await groups(`import { a, b } from './a'; a(); ${mention}`)).toEqual([['a(); → ;']]);
});

test('covers `import … = require()`', async () => {
  expect(await groups(`import a = require('./a'); a();`, 'a.cts')).toEqual([['a(); → ;']]);
});

test('ignores built-ins, type-only and unused imports, and JavaScript', async () => {
  expect(await groups(`import { a } from 'node:fs'; a();`)).toEqual([]);
  expect(await groups(`import type { A } from './a'; import { type B, c } from './b'; f<A, B>();`)).toEqual([]);
  expect(await groups(`import { a } from './a'; a();`, 'a.js')).toEqual([]);
});

test('reads adopted replacements', async () => {
  const source = { file: 'a.ts', text: `import { k } from './k'; x = g(k);` };
  const edits = ['h(k)', 'h("k")', '(k) => k', 'h(('].map((code) => editOf(source.text, 'g(k)', code));
  const mutants = await javascript.adopt(source, edits);
  const { placements } = await instrumented(source, mutants);
  expect(mutants.map(({ id }) => placements.get(id)!.recompiles)).toEqual([undefined, '0', '0', '0']);
});
