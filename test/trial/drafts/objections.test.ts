/** What is never delivered, each with a near miss. */

import { expect, test } from 'vitest';
import { OBJECTIONS } from '../../../src/trial/drafts/objections.ts';
import { drafted, JS, lines } from './drafts.ts';
import { itKeepsSecrets } from './shared/splitting.ts';

type Case = [keyof typeof OBJECTIONS | 'none', string, string?];

const IMPORTS = lines(
  "import { add, Cart, RATE, tax } from '../src/cart.js';",
  "import * as cart from '../src/cart.js';",
  "import * as db from '../src/db.js';",
);
const body = (code: string): string => `it('a', async function (t) { ${code} });`;
const top = (code: string): string => `${code}\n${body('add(1)')}`;

test.for<[string, string | undefined]>([
  ['.', OBJECTIONS.mocks],
  ['./src', OBJECTIONS.mocks],
  ['src', undefined],
])('a mock of %j, from which a test at the root takes its subject: %s', async ([from, objection]) => {
  const text = `import { add } from '${from}';\nvi.mock('${from}');\n${body('add(1)')}`;
  expect((await drafted(text, { ...JS, file: 'a.test.ts' })).tests[0]!.objection).toBe(objection);
});

test.for<Case>([
  ['skipped', "it.skip('a', f)"],
  ['skipped', "xit('a', f)"],
  ['skipped', "test.todo('a')"],
  ['skipped', "it('a')"],
  ['skipped', "describe.skip('s', () => { it('a', f) })"],
  ['skipped', "test('a', { skip: 'why' }, f)"],
  ['skipped', body('t.skip()')],
  ['skipped', body('this.skip()')],
  ['none', "test('a', { skip: false }, f)"],
  ['none', "it.skipIf(isWindows)('a', f)"],
  ['none', body('if (isWindows) t.skip()')],
  ['none', body("const reader = open(); reader.skip(); const d = describe('x')")],
  ['expectedToFail', "it.fails('a', f)"],
  ['expectedToFail', "test.failing.each([1])('a', f)"],
  ['mocks', top("vi.mock('../src/cart')")],
  ['mocks', top("jest.mock('@/cart', () => ({}))")],
  ['mocks', top("vi.mock(import('../src/cart.js'), async (real) => ({ ...(await real()), add: vi.fn() }))")],
  ['mocks', `import { add as sum } from '../src';\nvi.mock('../src');\n${body('sum(1)')}`],
  ['mocks', top("beforeEach(() => { vi.spyOn(cart, 'add').mockReturnValue(1) })")],
  ['mocks', body("const spy = jest.spyOn(cart, 'add'); spy.mockImplementation(f)")],
  ['mocks', body("t.mock.method(cart, 'add', () => 1)")],
  ['mocks', body("sinon.stub(cart, 'add')")],
  ['mocks', body('(cart as any).add = () => 1')],
  ['mocks', body('Cart.prototype.total = () => 1'), 'Cart.total'],
  ['mocks', body("const one = new Cart(); vi.spyOn(one, 'total').mockReturnValue(1)"), 'Cart.total'],
  ['none', top("vi.mock('../src/db')")],
  ['none', top("vi.mock('../src/cart', async (real) => ({ ...(await real()), tax: vi.fn() }))")],
  ['none', body("vi.spyOn(cart, 'add'); vi.spyOn(cart, 'tax').mockReturnValue(1)")],
  ['none', body("vi.spyOn(db, 'add').mockReturnValue(1); const fake = {}; fake.add = f")],
  ['none', body('const one = new Cart(); one.total = 3'), 'Cart.total'],
  ['inspects', body('add.toString()')],
  ['inspects', body('String(cart.add)')],
  ['inspects', body('const f = add; `${f}`')],
  ['inspects', body("tax(1); '' + tax")],
  ['inspects', body('Cart.prototype.total.toString()')],
  ['inspects', body('Function.prototype.toString.call(f)')],
  ['inspects', `import text from '../src/cart.ts?raw';\n${body('text')}`],
  ['none', `import text from './sample.txt?raw';\n${body('text')}`],
  ['none', body('add(1).toString(); String(add(1)); `${RATE}`; RATE.toString(); new Cart().toString()')],
  ['none', body('const one = new Cart(); one.total.toString()'), 'Cart.total'],
  ['skipped', "test('a', { todo: true }, f)"],
  ['skipped', "it.skipIf(true)('a', f)"],
  ['skipped', "it.runIf(false)('a', f)"],
  ['skipped', "it('a', (context) => { context.todo('why'); })"],
  ['skipped', "it('a', ({ skip }) => { skip(); })"],
  ['none', "it.runIf(true)('a', f)"],
  ['none', "test('a', { skip: isWindows, [todo]: true }, f)"],
  ['none', 'test(function a() {})'],
  ['none', body("t.skip(isWindows, 'why'); t.skipped(); t.a.skip()")],
  ['none', top('beforeEach(f); afterAll(f); setup(f); function own(t) { t.skip(); }')],
  ['none', "import { beforeEach as each } from 'vitest';\neach(f);\nit('a', f)"],
  ['expectedToFail', "test('a', { fails: true }, f)"],
  ['expectedToFail', "test('a', { expectFailure: true }, f)"],
  ...['jest.doMock', 'jest.unstable_mockModule', 'mock.module', 'context.mock.module'].map((mock): Case => [
    'mocks',
    body(`${mock}('../src/cart')`),
  ]),
  ...['~/cart', '#cart', 'src/cart.js', '../src/cart/index.js'].map((name): Case => [
    'mocks',
    top(`vi.mock('${name}')`),
  ]),
  ...['cart', '@shop/cart', '@/art', './cart', '../src', '../../src/cart'].map((name): Case => [
    'none',
    top(`vi.mock('${name}')`),
  ]),
  ['mocks', `import * as shop from '../index.js';\nvi.mock('../index.js');\n${body('shop.add(1)')}`],
  ['none', `import { tax as other } from '../src';\nvi.mock('../src');\n${body('other(add(1))')}`],
  ['none', `import { add as sum } from '../lib';\nvi.mock('../lib');\n${body('sum(1)')}`],
  ['none', `import { add as sum } from 'shop';\nvi.mock('shop');\n${body('sum(1)')}`],
  ['mocks', top("vi.mock('../src/cart', factory)")],
  ['none', top("vi.mock('../src/cart', { spy: true }); f({ add: 1 })")],
  ['none', top("jest.mock('../src/cart', () => ({ ...jest.requireActual('../src/cart') }))")],
  [
    'none',
    top("vi.mock(name); vi.mock(); vi.mocked('../src/cart'); a.vi.mock('../src/cart'); vi.mock(a)('../src/cart')"),
  ],
  ...['stub', 'Object.defineProperty', 'Reflect.set', 'jest.replaceProperty'].map((name): Case => [
    'mocks',
    body(`${name}(cart, 'add', f)`),
  ]),
  [
    'none',
    body(
      "restub(cart, 'add'); a.stubs(cart, 'add'); a.Reflect.set(cart, 'add'); Reflect.sets(cart, 'add'); stub(cart, add)",
    ),
  ],
  [
    'none',
    body("respyOn(cart, 'add', () => 1); a.spyOnly(cart, 'add', () => 1); stub(cart.inner, 'add'); stub(add, 'add')"),
  ],
  ['mocks', body("spyOn(cart, 'add', () => 1)")],
  ['mocks', body("const spy = t.mock.method(cart, 'add'); spy.mock.mockImplementationOnce(f)")],
  [
    'none',
    body("const spy = vi.spyOn(cart, 'add'); spy.mockClear(); spy.mockImplementation.call(); mockImplementation(f)"),
  ],
  ['mocks', body("let spy, other; spy = vi.spyOn(cart, 'add'); other = 1; spy.mockReturnValue(1)")],
  ['none', body("let spy, other; other = vi.spyOn(cart, 'add'); spy = 1; spy.mockReturnValue(1)")],
  ['none', body("const { calls } = vi.spyOn(cart, 'add'); calls.mockReturnValue(1)")],
  ['mocks', body('add = f')],
  ['mocks', body('cart.add = f'), 'module.exports.add'],
  ['mocks', body('cart.add = f'), 'exports.add'],
  ['mocks', `let sum = require('../src/cart');\n${body('sum = f')}`, 'sum'],
  ['none', body('tax = f; other = f')],
  ['mocks', body('let one; one = new cart.Cart(); const two = one; two.total = vi.fn()'), 'Cart.total'],
  ['mocks', `import { Cart as Own } from '../src/cart';\n${body('Own.total = () => 1')}`, 'Cart.total'],
  ['mocks', body('Shop.prototype.total = () => 1'), 'Shop.total'],
  [
    'none',
    body('new Cart().total = a.vi.fn(); new Other().total = () => 1; let a = b, b = a; a.total = () => 1'),
    'Cart.total',
  ],
  ['inspects', body("new Cart(); Cart + ''"), 'other'],
  ['inspects', body('`${1}${add}`')],
  ['inspects', body('Function.toString.call(f)')],
  ['inspects', body('const one = new Cart(); one.total(); String(one.total)'), 'Cart.total'],
  ['inspects', body("await import('../src/cart?raw')")],
  ['inspects', body("await import('../src/a.b.mjs?raw')")],
  ['inspects', body("await import('../src/a.svelte?raw')")],
  ['none', body("await import(name); await import('../src/a.ts'); await import('./a.json?raw')")],
  ['none', body('sql`${add}`; add - 1; Number(add); add.call(); String(); String(Cart.prototype.total.length)')],
  [
    'none',
    body('tax(1); String(RATE); f(RATE); String(db.get().a); db.get().a(); own(); String(own); a.b(); String(a.b)'),
  ],
  ['snapshotFile', body('expect(f).toThrowErrorMatchingSnapshot()')],
  ['emptySnapshot', body('expect(f).toThrowErrorMatchingInlineSnapshot({ a })')],
  ['none', body('expect(1).toMatchInlineSnapshot({ a }, `1`); a.toMatchSnapshots(); a.toMatchInlineSnapshots()')],
  ['snapshotFile', body('expect(1).toMatchSnapshot()')],
  ['snapshotFile', body("await expect(1).toMatchFileSnapshot('a')")],
  ['snapshotFile', body('t.assert.snapshot(1)')],
  ['emptySnapshot', body('expect(1).toMatchInlineSnapshot()')],
  ['none', body('expect(1).toMatchInlineSnapshot(`1`); expect(add(1).snapshot()).toBe(1)')],
])('%s: %s', async ([kind, code, name = 'add']) => {
  const { tests } = await drafted(IMPORTS + code, { ...JS, subject: { ...JS.subject, name } });
  expect(tests.map(({ objection }) => objection)).toEqual([kind === 'none' ? undefined : OBJECTIONS[kind]]);
});

itKeepsSecrets(JS, '//', 'const KEY', (name, code) => `it('${name}', () => ${code});`);
