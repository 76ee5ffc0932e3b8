/** What stays of a script when all its tests go but one. In each case, what stands in «» goes. */

import { expect, test } from 'vitest';
import { draftOfFile } from '../../../src/trial/drafts/index.ts';
import { drafted, JS, namesIn, readable, textOf } from './drafts.ts';

const A = "it('a', f);\n";
const whole = (marked: string): string => marked.replaceAll(/[«»]/g, '');
const rest = (marked: string): string => marked.replaceAll(/«[^]*?»/g, '');
/** The test `a` uses what is given first, and a test that goes uses the other. */
const using = (own: string, other: string): string => `it('a', () => [${own}]);\n«it('z', () => [${other}]);\n»`;
const kept = (marked: string): Promise<string> =>
  textOf(`~~~tsx\n${whole(marked)}~~~`, { ...JS, file: 'a.test.tsx' }, 'a');

test.for([
  'vi.spyOn(a)',
  'stub(a)',
  'vi.stubEnv(a)',
  'jest.replaceProperty(a)',
  'a.useFakeTimers()',
  'a.mockImplementation(f)',

  'a.mockReturnValue(1)',
  'a.mockRejectedValueOnce(1)',
  'chai.should()',
  'clock.install.call(a)',
  "nock('a').get()",
  'sinon.spy(a)',
  'mock.method(a)',
  'f(g(), vi.spyOn(a))',
  'a.vi.fn().mockReturnValue(1)',
  'await chai.use(a)',
  '$db.add(1)',
  '$db.users.all.createMany(f())',
  '$db.setA()',
])('the call %s outlives its name', async (call) => {
  const marked = `const $db = {};\n«const s = »${call};\n${using('$db', 's')}`;
  expect(await kept(marked)).toBe(rest(marked));
});

test.for([
  'vi.fn().mockReturnValue(1)',
  'reuse()',
  'a.user()',
  'a.nock()',
  'nocks()',
  '() => vi.spyOn(a)',
  '(f || g)()',
  '$db.address()',
  '$db.readd()',
  '$db.add.bind()',
  'other.add()',
  'other.$db.add()',
  'imported.add()',
])('the call %s goes with its name', async (call) => {
  const marked = `import imported from 'a';\nconst $db = {};\n«const s = ${call};\n»${using('$db, imported', 's')}`;
  expect(await kept(marked)).toBe(rest(marked));
});

test.for([
  // Imports and lists
  `import a«, { b, c }» from 'm';\n${using('a', 'b, c')}`,
  `import «a, »{ b«, c» } from 'm';\n${using('b', 'a, c')}`,
  `import a«, * as b» from 'm';\n${using('a', 'b')}`,
  `import { «a, b, »c, «d, »e«, g» } from 'm';\n${using('c, e', 'a, b, d, g')}`,
  `import {\n«  a,  // first\n»  b,\n«  c,\n»} from 'm';\n${using('b', 'a, c')}`,
  `import {\n  a«,\n  b»\n} from 'm';\n${using('a', 'b')}`,
  `import { a«,\n  b»,\n} from 'm';\n${using('a', 'b')}`,
  `«import a = require('m');\n»${using('', 'a')}`,
  `const { a«, b: [c]» } = require('m');\n${using('a', 'c')}`,
  `const { a, ...b } = c;\n${using('a', 'b')}`,
  `«const { a, ...b } = c;\n»${using('', 'b')}`,
  `«const unused = require('m');\n»${A}`,
  `const «a = 1, »b = start();\n${A}`,
  `const { a } = start();\n${A}`,
  `const a = 1, s = vi.spyOn(b);\n${using('', 'a, s')}`,
  `f(); const s = vi.spyOn(b);\n${using('', 's')}`,
  `const s = [vi.spyOn(b)];\n${using('', 's')}`,
  `const s = (a || b).c(vi.spyOn(b));\n${using('', 's')}`,
  `const s = vi.spyOn(b);\n${using('s', '')}`,
  `import {\n  a, // first\n«  b, // second\n»} from 'm';\n${using('a', 'b')}`,
  `import {\n  a,\n«  b,\n»  // last\n} from 'm';\n${using('a', 'b')}`,
  // Other declarations
  `declare const a: 1;\ndeclare function b(): 1;\nexport const c = 1;\nexport {};\n${using('', 'a, b, c')}`,
  `«type T = 1;\nfunction b(): T;\nfunction b() {}\nclass C {}\nenum E { F }\n»${using('', 'b, C, E')}`,
  `function b(): 1;\nfunction b() {}\n${using('b', '')}`,
  // What only looks like a use
  `«const b = 1;\n»const c = 1, d = 1;\n${using('f.b, { b: 1, [c]: 1 }, f[d], <p b="" />, import.meta, (b) => b', 'b')}`,
  `«const b = 1, meta = 1;\n»import { b as c } from 'm';\nenum E { b }\n${using('c, E as N.b, import.meta, () => { b: for (;;) break b; }', 'b, meta')}`,
  `import N from 'm';\nconst b = 1;\nenum E { a = b }\n${using('E as N.T', '')}`,
  `«import React from 'react';\n»${using('', '<p />')}`,
  `import { Fragment, h«, high, oh» } from 'preact';\n${using('<></>', 'high, oh')}`,
  `«const b = 1;\n»describe('s', () => {\n  const b = 2;\n  it('a', () => b);\n});\n«it('z', () => b);\n»`,
  `describe('s', () => {\n«  const b = 2;\n»  it('a', f);\n«  it('z', () => b);\n»});\nb;\n`,
  `const b = 1;\n${using('<p a={b} />', '')}`,
  `import * as b from 'm';\n${using('<b.C />', '')}`,
  // Hooks
  `«let b;\n»const c = 1;\nbeforeEach(() => {\n  «b = »open(c);\n});\n${using('', 'b')}`,
  `«let b;\nconst c = 1;\n»beforeEach(() => {\n«  b = c;\n»  f();\n});\n${using('', 'b')}`,
  `«let b;\n»beforeEach(() => {\n«  b = [1];\n»  f();\n});\n${using('', 'b')}`,
  `«let b;\n»beforeEach(async () => {\n  «b = »new B();\n  «b = »await f();\n});\n${using('', 'b')}`,
  `let b;\nbeforeEach(() => {\n  b = 1;\n});\n${using('b', '')}`,
  ...['b = [f()]', 'b = (f || g)()', 'b += 1', 'b.c = 1', 'if (c) b = 1'].map(
    (statement) => `let b;\nbeforeEach(() => {\n  ${statement};\n});\n${using('', 'b')}`,
  ),
  `let b;\nbeforeEach(() => b = 1);\nbeforeEach(f);\n${using('', 'b')}`,
  `let b;\nother(() => {\n  b = 1;\n});\n${using('', 'b')}`,
  `beforeEach(() => {\n  global = 1;\n});\n${using('', 'global')}`,
  // Suites, blocks and functions that declare tests
  `«describe('empty', () => {\n  f();\n});\n»${A}`,
  `«describe.each([() => { g(); }])('empty', () => {});\n»${A}`,
  `{\n  it('a', f);\n«  it('z', f);\n»}\n`,
  `if (b) {\n  it('a', f);\n«  it('z', f);\n»} else {\n  g();\n}\n`,
  `each(() => {\n«  const b = 1;\n»  it('a', f);\n});\n`,
  ...['forEach', 'map'].map((loop) => `all.${loop}(() => {\n  const b = 1;\n  it('a', f);\n});\n`),
  `all.mapped(() => {\n«  const b = 1;\n»  it('a', f);\n});\n`,
  `«const fits = () => it('z', f);\nfits();\n»${A}`,
  `«const made = it('z', f);\n»made;\n${A}`,
  `function fits() {\n  it('a', f);\n  if (b) fits();\n}\ndescribe('s', () => {\n  fits();\n«  it('z', f);\n»});\n`,
  // Lines and gaps
  `«it('z', f); »${A}`,
  "it('a', f);« it('z', f);»\n",
  "describe('s', () => {\n«  it('z', f);\n\n»  it('a', f);\n«\n  it('y', f);\n»});\n",
  "describe('s', () => {\n\n«  it('z', f);\n»  it('a', f);\n«  it('y', f);\n»\n});\n",
  `f();\n«it('z', f);\n»\n«it('y', f);\n»${A}`,
  `f();\n\n\n«it('z', f);\n\n»${A}`,
  `f();\n«\nit('z', f);\n»\n\n${A}`,
  "«it('z', f) // beside\n»// Above.\n;[1].forEach(() => it('a', f))\n",
  "it('a', f /* inside */)\n«;[1].forEach(() => it('z', f))\n»",
  // Comments
  `// About the file.\n«const b = 1; // beside\n»${using('', 'b')}`,
  `«// About z.\nit('z', f);\n»${A}`,
  `f(); // beside\n«/* One. */\n// Two.\nit('z', f);\n»${A}`,
  `f();\n\n«// Heading\n\n// More\n\nit('z', f);\n\n»// Next\n\n«it('y', f);\n\n»${A}`,
  ...[
    '/// <reference />',
    '// @jsx h',
    '// @ts-nocheck',
    '/* eslint-disable a */',
    '/*global b */',
    '/*  globals b */',
  ].map((pragma) => `f();\n${pragma}\n«it('z', f);\n»${A}`),
  ...['// eslint-disable-next-line', '// a /// b', '// see /* global b', '// not #!', '// not # ruff:'].map(
    (comment) => `f();\n«${comment}\nit('z', f);\n»${A}`,
  ),
])('%j', async (marked) => {
  expect(await kept(marked)).toBe(rest(marked));
});

test.for<[string, ...string[]]>([
  ['it(`a ${b}${c} d`, f); it(b, f);', 'a ${b}${c} d', '${b} (2)'],
  ["it(('a' + b + `c`) as string, f); it('a' - b + 'd', f);", 'a${b}c', "${'a' - b}d"],
  ['test(function named() {}); test(() => {}); test(`a`);', 'named', '<anonymous>', 'a'],
  [
    'test(function a() {}); test(function a() {}); test(() => {}); test(() => {});',
    'a',
    'a (2)',
    '<anonymous>',
    '<anonymous> (2)',
  ],
  ["it('a' + b, f); it('a' + b, f);", 'a${b}', 'a${b} (2)'],
  ["test(1); test(); test.each([1]); it('a', f);", 'a'],
  ["function test(a, b) {}\ntest('own', f); it('a', f);", 'a'],
  ["import * as t from 'node:test';\nt.test('a', () => {});", 'a'],
  ["it('a', () => { all.map((t) => t.test('b', () => {})); });", 'a'],
  ["it('a', (t) => { t.test('b'); t.other('c', () => {}); });", 'a'],
  ["it('a', (t) => t.test('b', () => {}));", 'a'],
  ["it('a', (t) => { f(); t.test('b', () => assert(1)); t.test('c', () => {}); });", 'b', 'c'],
  ["describe('s', () => a ? it('a', f) : it('b', f));", 'a'],
])('%j has these tests', async ([text, ...names]) => {
  expect(namesIn(await drafted(`import 'a';\n${text}`, JS))).toEqual(names);
});

test('tests of one name in a file go by their suites, and at worst by a number that no other has', async () => {
  const text = "it('a', f); it('a', f); it('a', f); it('a (2)', f);\ntest('s', (t) => { t.test('a', () => {}); });";
  expect(namesIn(readable(await draftOfFile(text, JS)))).toEqual(['a', 'a (3)', 'a (4)', 'a (2)', 's > a']);
});

test.for([
  ['f();', 'it holds no test: declare each with `test(…)` or `it(…)`'],
  ['let a; let a;', expect.stringMatching(/^it does not parse: [^(]*already been declared[^(]*$/)],
  ['it(\n\n', expect.stringMatching(/^it does not parse.*\(line 3\)$/)],
  [
    `${'\n'.repeat(11)}${' '.repeat(11)}it(1 2);`,
    expect.stringMatching(/^it does not parse.*\(line 12: it\(1 2\);\)$/),
  ],
])('the file %j is no draft', async ([code, fault]) => {
  expect(await draftOfFile(code, JS)).toEqual({ fault, code });
});

test.for([
  ['/// a\n//// b\n// ----- Doubles. =====\n// ***\n// More.', 'Doubles.'],
  [
    '// @ts-expect-error\n// eslint-disable-next-line\n// prettier-ignore\n// noqa\n// Sums, noqa -- a --- b.',
    'Sums, noqa -- a --- b.',
  ],
  ['/** a * b\n * and   c **/', 'a * b and c'],
  ['/*\n\t*bold*\n*/', 'bold*'],
  ['// #1 of a // b', '#1 of a // b'],
  [`// ${'🛒'.repeat(300)}`, '🛒'.repeat(300)],
  [`// ${'🛒'.repeat(301)}`, `${'🛒'.repeat(300)}…`],
])('the comment %j says %j', async ([comment, sentence]) => {
  expect((await drafted(`import 'a';\n${comment}\n${A}`, JS)).tests[0]!.sentence).toBe(sentence);
});

test.for([
  ["it('a', () => {  \n  // One \n  // two.\n\n  // Other.\n  f();\n});", 'One two.', ''],
  ["it('a', () => {\n  f({\n    // Inside.\n  });\n});", 'a', ''],
  ["it('a', // Beside.\n  f);", 'a', ''],
  ["describe('s', () => {\n  each('case', () => {\n    it('a', f);\n  });\n});", 's a', ''],
  ["it('a', f);\nif (b) {\n  // Below.\n}", 'a', ''],
  ["// Loop.\nfor (const n of all) {\n  // Call.\n  it('a', f);\n}", 'Loop.', 'Loop.\nCall.'],
])('%j says %j', async ([text, sentence, notes]) => {
  expect((await drafted(`import 'a';\n${text}`, JS)).tests).toMatchObject([{ sentence, notes }]);
});
