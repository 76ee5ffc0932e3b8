import { describe, expect, test } from 'vitest';
import { notation, withoutTypes, withTypes } from '../../src/witness/javascript/notation.ts';
import { Declarations } from '../../src/witness/javascript/seeds/declarations.ts';
import { seedsIn } from '../../src/witness/javascript/seeds/index.ts';
import { descendants, neighbours } from '../../src/witness/offspring.ts';
import { Random } from '../../src/witness/random.ts';
import { type Call, printCall } from '../../src/witness/terms.ts';
import { folder } from '../project/folder.ts';

const IMPORTS = "import { expect, test, vi } from 'vitest';\nimport { f, Cart } from '../src/a.ts';\n";

function seedsOf(files: Record<string, string>, mayCross = false): Call[] {
  const names = Object.keys(files);
  const source = names.find((file) => file.startsWith('src/'))!;
  const mutants = [...files[source]!.matchAll(/MUTANT/g)].map(({ index }) => ({ start: index, end: index + 1 }));
  const declarations = new Declarations(folder(files).path, [source]);
  const tests = names.filter((file) => file.includes('.test.'));
  return seedsIn(
    tests,
    [{ start: 0, end: Infinity }, ...mutants].map((span) => ({ file: source, span })),
    declarations,
    mayCross,
  );
}

function marked(call: Call): string {
  const { setup, expression } = printCall(call, notation);
  return [...setup, expression].join('; ');
}

const shown = (call: Call): string => withTypes(marked(call));
const inTest = (body: string, source = ''): Call[] => seedsOf({ 'src/a.ts': source, 'test/a.test.ts': IMPORTS + body });
const around = (seeds: Call[]): string[] => [...neighbours(seeds, [])].map(shown);

test('follows the aliases of a tsconfig to a helper, and to a file that has another name', () => {
  const seeds = seedsOf({
    'src/a.ts': 'export default function twice(n: number) { return n * 2; }',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "aids": ["./test/aids.ts"], "maths": ["./src/a.ts"] } } }',
    'test/aids.ts': 'export const SIZE = 41;',
    'test/a.test.ts': "import twice from 'maths'; import { SIZE } from 'aids'; expect(twice(SIZE)).toBe(82);",
  });
  expect(seeds.map(shown)).toContain('twice(41)');
});

test.for([false, true])('a date of the code is offered in place of a date of a test (crossing: %s)', (mayCross) => {
  const source = "const START = new Date('2023-06-01');\nexport const f = (d, n) => d >= START && d < new Date(n);";
  const seeds = seedsOf({ 'src/a.ts': source, 'test/a.test.ts': `${IMPORTS}f(new Date('2024-01-01'), 7);` }, mayCross);
  expect(around(seeds)).toContain("f(new Date('2023-06-01'), 7)");
  expect(around(seeds).join()).not.toContain('new Date(n)');
});

describe('from tests', () => {
  test.for<[string, string, string[]]>([
    ['a constant', "const n = 2; test('', () => { const r = f(n, 'x'); expect(r).toBe(1); });", ["f(2, 'x')"]],
    ['a chain', 'const s = f().min(5); expect(s.parse(-1)).toBe(1);', ['f().min(5)', 'f()', 'f().min(5).parse(-1)']],
    ['a call that throws', 'expect(() => f(0)).toThrow();', ['f(0)']],
    ['rows', "test.each([[1, 2], [3, 4]])('', (a, b) => expect(f(a)).toBe(b));", ['f(1)', 'f(3)']],
    ['rows of objects', "test.for([{ a: [1] }])('', ({ a }) => f(a));", ['f([1])']],
    ['a template of rows', "test.each`a | b\n${1} | ${2}\n${3} | ${4}`('', ({ b }) => f(b));", ['f(2)', 'f(4)']],
    [
      'a loop',
      'for (const [k, v] of Object.entries({ a: 1 })) f(k, v); [7].forEach((n) => f(n));',
      ["f('a', 1)", 'f(7)'],
    ],
    ['a helper', 'function check(a, b, c) { const r = f(a, c); expect(r).toBe(b); } check(1, 2);', ['f(1)']],
    ['a factory', 'const make = (more = {}) => ({ a: 1, b: 2, ...more }); f(make({ a: 5 }));', ['f({ a: 5, b: 2 })']],
    ['a template', 'const id = 4; f(`item-${id}`);', ["f('item-4')"]],
    [
      'a callback',
      'const by = 2; f((n) => { // why\n const m = n * by\n return m\n });',
      ['f((n) => { const m = n * 2; return m; })'],
    ],
    ['a spy, as a callback that does nothing', 'f(vi.fn(), () => expect(1).toBe(1));', ['f(() => {}, () => {})']],
    ['no private member', 'expect(f(1)._def.size).toBe(1);', ['f(1)']],
    ['nothing of the runner or the machine', 'f(expect.any(Number)); f(process.env.HOME); f(<any>vi);', []],
  ])('takes %s', ([, body, expected]) => {
    expect(inTest(body).map(shown)).toEqual(expected);
  });

  test('replays how an object was built, and leaves out other objects and other tests', () => {
    const seeds = inTest(`let cart; beforeEach(() => { cart = new Cart(); cart.add(1); });
      test('', () => { cart.add(9); });
      test('', () => { const other = new Cart(); other.add(8); expect(cart.pop()).toBe(1); expect(cart.size).toBe(0); });`);
    expect(seeds.map(shown).filter((text) => text.endsWith('.size'))).toEqual([
      'const cart = new Cart(); cart.add(1); cart.pop(); cart.size',
      'new Cart().size',
    ]);
  });

  test('looks at an argument that a call may have changed', () => {
    expect(inTest('const list = [2, 1]; f(list);').map(shown)).toContain('const list = [2, 1]; f(list); list');
  });

  test('keeps types for the test, less those that it would have to import, and runs without them', () => {
    const [seed] = inTest('type T = {}; f<T>(1 as any, {} as T, (n: number): T => n!);');
    expect(shown(seed!)).toBe('f(1 as any, {} as any, (n: number): any => n!)');
    expect(withoutTypes(marked(seed!))).toBe('f(1, {}, (n) => n)');
  });

  test('writes helpers and fixtures of other files in their place, with imports that hold beside the test', () => {
    const seeds = seedsOf({
      'src/a.js': '',
      'test/support/make.js': "const { Cart } = require('../../src/a');\nexports.cartOf = (n) => new Cart(n);",
      'test/order.json': '{ "size": 3 }',
      'test/a.test.js':
        "const { cartOf } = require('./support/make'); cartOf(require('./order.json')); const order = require('./order.json'); cartOf(order);",
    });
    expect(seeds.map(shown)).toEqual(['new Cart({ size: 3 })']);
    expect(seeds[0]!.imports).toEqual([{ from: '../src/a', name: 'Cart', local: 'Cart', isRequired: true }]);
  });
});

describe('declared types', () => {
  test('keep a required field, and offer an optional one and the rest of a union', () => {
    const source =
      "type Unit = 'kg' | 'lb'; interface O { unit: Unit; rush?: boolean } export function f(o: O, n?: number) {}";
    expect(around(inTest("f({ unit: 'kg' });", source)).toSorted()).toEqual([
      "f({ unit: 'kg' }, 1)",
      "f({ unit: 'kg', rush: true })",
      "f({ unit: 'lb' })",
    ]);
  });

  test('make a call of an exported function that no test makes, and of no other', () => {
    const source = `export enum Tier { A, B } export function g(tier: Tier, tags: string[]) { MUTANT }
      function hidden(n: number) { MUTANT } export function _inner(n: number) { MUTANT } export function h(db: Db) { MUTANT }`;
    const seeds = inTest('', source);
    expect(seeds.map(shown)).toEqual(["g(Tier.A, ['a'])"]);
    expect(seeds[0]!.imports.map(({ name }) => name)).toEqual(['g', 'Tier']);
  });

  test("make calls of a class's public methods", () => {
    const source =
      'export class Cart { constructor(most: number) {} add(n: number) { MUTANT } sum() {} private grow() { MUTANT } }';
    expect(inTest('', source).map(shown)).toEqual([
      'new Cart(1)',
      'new Cart(1).add(1)',
      'const cart = new Cart(1); cart.add(1); cart',
      'const cart = new Cart(1); cart.add(1); cart.sum()',
    ]);
  });

  test('are read from JSDoc', () => {
    const seeds = seedsOf({
      'src/a.js':
        "/**\n * @param {'a' | 'b'} kind\n * @param {Number} [n]\n */\nexports.f = function (kind, n) { MUTANT };",
      'test/a.test.js': "const a = require('../src/a');",
    });
    expect([...seeds.map(shown), ...around(seeds).toSorted()]).toEqual(["a.f('a')", "a.f('a', 1)", "a.f('b')"]);
  });
});

test.for([true, false])('a seed borrows code from another only where it may: %s', (mayCross) => {
  const seeds = seedsOf(
    { 'src/a.ts': '', 'test/a.test.ts': `${IMPORTS}f([1]).strict(); f({ a: 1 }).parse(true);` },
    mayCross,
  );
  const made = [...descendants(seeds.slice(0, 1), [], new Random('seed'), 200)].map(shown);
  expect(made.some((text) => text.includes('.parse('))).toBe(mayCross);
});
