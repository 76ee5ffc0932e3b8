/** Which JavaScript tests are suspected of being placebos: each flaw, beside its honest twins. */

import { describe, expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { folder } from '../project/folder.ts';

const HEAD = `import assert from 'node:assert'; import { total, Cart, load, validate } from '../src/cart.js';\n`;
const HELPERS = {
  'test/helpers.js': `export function priced(x) { sure(x > 0); }
    function sure(ok) { if (!ok) throw new Error('no'); }
    export const items = () => [1, 2];
    export function leakCheck() { afterEach(() => expect(open).toBe(0)); }`,
  'test/fixtures.js': `import { test as base } from 'vitest';
    export const cartTest = base.extend({ cart: 1 });
    export function dbTest(name, body) { base(name, async () => { await body(); }); }`,
  'test/examples.js': `import { total } from '../src/cart.js'; export const bare = () => it('sums', () => { total([1]); });`,
  'test/chai.js': `const { expect } = require('chai'); module.exports = { expect };`,
  'test/own-chai.js': `const { expect } = require('chai'); module.exports = { expect: (f) => expect(f()) };`,
  'tsconfig.json': '{ "compilerOptions": { "paths": { "aids/*": ["./test/*"] } } }',
  'src/cart.js': `export function total() { throw new Error('bad'); }`,
  'src/index.js': `export * from './values.js';`,
  'src/values.js': `export const pool = () => (shared ??= new Map());
    export const sum = (items) => items.reduce((all, n) => all + n, 0);
    export function net(n) { if (n < 0) return n; let left = sum([n]); left -= 1; return left; }
    export function find(key) { if (!key) return false; return known.get(key); }
    export async function save(n) { return n; }
    export const later = debounce(async function later() {});
    export class Shop { get till() { return (this.own ??= {}); } label() { return this.name.trim(); } }`,
};

async function declared(text: string, runner = 'jest') {
  return javascript.tests({ file: 'test/a.test.ts', text: HEAD + text }, { root: folder(HELPERS).path, runner });
}

async function flawIn(text: string, runner?: string): Promise<string | undefined> {
  return (await declared(text, runner))[0]!.suspicion?.flaw;
}

const inTest = (body: string): string => `test('sums', async () => { ${body} });`;

describe('suspects', () => {
  test.each([
    ['none', 'total([1]);'],
    ['none', 'const sum = await load(); console.log(sum);'],
    ['none', 'load(); await new Promise((resolve) => setTimeout(resolve, 5));'],
    ['constant', 'total([1]); expect(true).toBe(true);'],
    ['constant', 'total([1]); assert.equal(1 + 1, 2, `got ${total([])}`);'],
    ['constant', 'assert.ok(total([1]) || true);'],
    ['constant', 'if (total([1])) assert(true);'],
    ['constant', 'expect([total([1])]).toBeTruthy();'],
    ['unfinished', 'expect(total([1]) === 1);'],
    ['unfinished', 'expect(total([1])).toBeTruthy;'],
    ['unfinished', 'expect(total([1])).to.equal;'],
    ['discarded', 'total([1]) === 1;'],
    ['discarded', 'console.assert(total([1]) === 1);'],
    [
      'own-data',
      'const item = { price: 2 }; total([2]); expect(item.price).toBe(2); expect(item).toEqual({ price: 2 });',
    ],
    ['own-data', 'const price = 2; total([price]); expect(price).toBe(2);'],
    ['mock', 'const spy = vi.fn(); total([1]); spy(1); expect(spy).toHaveBeenCalledWith(1);'],
    ['mock', 'const rate = jest.fn().mockReturnValue(3); total([1], rate); expect(rate()).toBe(3);'],
    ['mock', 'const api = { get: vi.fn(() => 3) }; total([1], api); const got = api.get(); expect(got).toBe(3);'],
    ['mock', `const cart = new Cart(); vi.spyOn(cart, 'sum').mockReturnValue(3); expect(cart.sum()).toBe(3);`],
    ['mock', 'const spy = vi.fn(); total([1], spy); spy(1); expect(spy).toHaveBeenCalledWith(1);'],
    ['itself', 'const sum = total([1]); expect(sum).toBe(sum);'],
    ['itself', 'const sum = total([1]); assert(sum === sum);'],
    ['itself', 'const sum = total([1]); const expected = sum; assert.deepEqual(sum, expected);'],
    ['repeated', 'expect(total([1])).toEqual(total([1]));'],
    ['repeated', 'const expected = await load(); expect(await load()).toEqual(expected);'],
    ['swallowed', 'try { expect(total([1])).toBe(1); } catch (error) { console.log(error); }'],
    ['swallowed', 'try { total(null); assert.fail(); } catch {}'],
    ['swallowed', 'try { total(null); } catch {}'],
    ['swallowed', 'await load().then((x) => expect(x).toBe(1)).catch(() => {});'],
    ['swallowed', 'await expect(load()).resolves.toBe(1).catch(() => undefined);'],
    ['unawaited', 'load().then((x) => { expect(x).toBe(1); });'],
    ['unawaited', 'expect(load()).resolves.toBe(1);'],
    ['unawaited', '[1].forEach(async (n) => expect(await load(n)).toBe(1));'],
    ['unawaited', 'const sum = total([1]); setTimeout(() => expect(sum).toBe(1), 100);'],
    ['unawaited', 'async function go() { expect(await load()).toBe(1); } go();'],
    ['unreached', 'const sum = total([1]); return; expect(sum).toBe(1);'],
    ['unreached', 'const sum = total([1]); const go = () => expect(sum).toBe(1);'],
    ['unreached', 'const sum = total([1]); for (const x of []) expect(sum).toBe(x);'],
  ])('%s: %s', async (flaw, body) => {
    expect(await flawIn(inTest(body))).toBe(flaw);
  });

  test.each([
    `import { items } from './helpers.js'; test('sums', () => { total(items()); });`,
    `test('sums', (done) => { total([1]); done(); });`,
    `test.each([1, 2])('sums %i', (n) => { total([n]); });`,
    `describe('a', () => { afterEach(() => cleanUp.all()); it('sums', () => total([1])); });`,
    `describe('a', () => { it('sums', () => total([1])); }); describe('b', () => afterEach(() => assert(total([]))));`,
    `// It has no assertion, and so never fails.\ntest('sums', () => { total([1]); });`,
    `import { shouldShip } from '../src/cart.js'; test('ships', () => { shouldShip(1); });`,
    `describe('allowList', () => it('handles a name', () => { total([1]); }));`,
    `const it = test.extend({ cart: ({}, use) => use(new Cart()) }); it('adds', ({ cart }) => { cart.add(1); });`,
    `test('validates', () => { validate(1); });`,
    `import { items } from 'aids/helpers'; test('sums', () => { total(items()); });`,
    `test('sums', run); function run() { total([1]); }`,
    `const FIXED = Object.freeze([1]); test('sums', () => { total(FIXED); });`,
  ])('no assertion: %s', async (text) => {
    expect(await flawIn(text)).toBe('none');
  });
});

describe('leaves alone', () => {
  test.each([
    'expect(total([1])).toBe(1);',
    'expect(total([1])).to.be.ok;',
    'total([1]).should.equal(1);',
    'expect(true).toBe(true); assert.equal(total([1]), 1);',
    'expect(total([1])).toMatchInlineSnapshot();',
    `expect('abc').toBeValidCode();`,
    'expect(() => total([1])).not.toThrow();',
    'if (total([1]) !== 1) throw new Error();',
    'if (total([1]) !== 1) expect(true).toBe(false);',
    'try { total(null); } catch { return; } assert(false);',
    'expect.assertions(1); total([1], () => expect(true).toBe(true));',
    `await request(total).get('/').expect(200);`,
    `render(total); screen.getByText('1');`,
    'const spy = vi.fn(); total([1], spy); expect(spy).toHaveBeenCalled();',
    'const spy = vi.fn(() => 1); const deps = { spy }; total([1], deps); expect(spy).toHaveBeenCalled();',
    `vi.spyOn(Math, 'random'); total([1]); expect(Math.random).toHaveBeenCalled();`,
    `const schema = new Cart(); schema.parse('abc');`,
    'const seen = []; total([1], (x) => seen.push(x)); expect(seen).toEqual([1]);',
    'let failed = false; try { total(null); } catch { failed = true; } expect(failed).toBe(true);',
    'const list = [2, 1]; total(list); expect(list).toEqual([2, 1]);',
    `total('__proto__'); expect({}.polluted).toBeUndefined();`,
    'const before = total([1]); load(); expect(total([1])).toBe(before);',
    'expect(new Cart()).toEqual(new Cart());',
    'try { expect(total([1])).toBe(1); } catch (error) { load(); throw error; }',
    'try { expect(total([1])).toBe(1); } finally { load(); }',
    'try { total(null); } catch (error) { expect(error.code).toBe(1); }',
    'try { expect.soft(total([1])).toBe(1); } catch {}',
    'await load().catch(() => {}).then((x) => expect(x).toBe(1));',
    'return load().then((x) => expect(x).toBe(1));',
    'await expect(load()).resolves.toBe(1);',
    'await Promise.all([1].map(async (n) => expect(await load(n)).toBe(1)));',
    'vi.useFakeTimers(); setTimeout(() => expect(total([1])).toBe(1)); vi.runAllTimers();',
    'const go = () => expect(total([1])).toBe(1); go();',
    `await new Promise((resolve) => new Cart().on('full', resolve));`,
    'const mock = sinon.mock(console); total([1]); mock.verify();',
    'pricedGlobally(total([1]));',
    'expectTypeOf(total([1])).toBeNumber();',
    '// @ts-expect-error\ntotal("a");\n',
    'total([]); // Should not throw.\n',
  ])('%s', async (body) => {
    expect(await flawIn(inTest(body))).toBeUndefined();
  });

  test.each([
    `import { priced } from './helpers.js'; test('sums', () => { priced(total([1])); });`,
    `const helpers = require('./helpers'); test('sums', () => { helpers.priced(total([1])); });`,
    `import { priced } from '@/test/helpers'; test('sums', () => { priced(total([1])); });`,
    `import { leakCheck } from './helpers.js'; leakCheck(); test('sums', () => { total([1]); });`,
    `import { equal } from 'node:assert/strict'; test('sums', () => { equal(total([1]), 1); });`,
    `import fc from 'fast-check'; test('sums', () => { fc.assert(fc.property(fc.nat(), (n) => total([n]) === n)); });`,
    `test('sums', () => { is(1); }); function is(n) { expect(total([n])).toBe(n); }`,
    `afterEach(() => expect(Cart.open).toBe(0)); describe('a', () => it('sums', () => { total([1]); }));`,
    `const it = test.extend({ a: async ({}, use) => { await use(); assert(Cart.ok); } }); it('sums', () => total([1]));`,
    `test('sums', (done) => { load(done); });`,
    `test('sums', (done) => { load().then(() => done(), done); });`,
    `test('sums', (done) => { load().then((x) => { expect(x).toBe(1); done(); }); });`,
    `test('sums', (done) => { setTimeout(() => request(total).expect(200, done), 100); });`,
    `import expect from 'unexpected'; test('sums', () => { expect(total([1]), 'to be', 1); });`,
    `const same = require('assert').equal; test('sums', () => { same(1, total([1])); });`,
    `test('infers its type', () => { const sum: number = total([1]); });`,
    `test('sums', (t) => { t.plan(1); total([1], () => t.assert.ok(true)); });`,
    `test('sums', async (t) => { total([1]); await t.test('inner', other); });`,
    `test.each([is])('sums', (is) => { is(total([1])); });`,
    `import { priced } from 'aids/helpers'; test('sums', () => { priced(total([1])); });`,
    `test('sums', run); function run() { assert.equal(total([1]), 1); }`,
    `test('sorts', () => { total(Object.freeze([2, 1])); });`,
    `const FIXED = Object.freeze([1]); test('leaves its input alone', () => { total(FIXED); });`,
    `import { afterEach as last } from 'vitest'; last(() => assert(Cart.ok)); test('sums', () => { total([1]); });`,
    `const broken = test.fails; broken('sums', () => { total(null); });`,
    `test.fails('sums', () => { total(null); });`,
    `test('does not throw for no items', () => { total([]); expect(true).toBe(true); });`,
    `test('renders without crashing', () => { total([]); });`,
    `test('accepts a coupon', () => { total([], 'A'); });`,
    `test('is deterministic', () => { expect(total([1])).toEqual(total([1])); });`,
    `test('sums', () => { validate(1); }); test('b', () => expect(() => validate(0)).toThrow());`,
  ])('%s', async (text) => {
    expect(await flawIn(text)).toBeUndefined();
  });

  test('a late assertion, where the runner fails for it', async () => {
    expect(await flawIn(inTest('expect(load()).resolves.toBe(1);'), 'vitest')).toBeUndefined();
    expect(await flawIn(inTest('load().then((x) => assert.ok(x));'), 'node')).toBeUndefined();
  });
});

test.each([
  ['assert.strictEqual(pool(), pool());', undefined],
  ['const first = pool(); expect(pool()).toBe(first);', undefined],
  ['assert(pool() === pool());', undefined],
  ['expect(find(1)).to.equal(find(1));', undefined],
  ['expect(await load()).toBe(await load());', undefined],
  ['expect(shop.till).toBe(shop.till);', undefined],
  ['expect(pool()).to.deep.equal(pool());', 'repeated'],
  ['expect(sum([1])).toBe(sum([1]));', 'repeated'],
  ['const wanted = net(1); assert.strictEqual(net(1), wanted);', 'repeated'],
  ['expect(shop.label()).toBe(shop.label());', 'repeated'],
  ['expect(shop.name).toBe(shop.name);', 'repeated'],
])('two calls may be compared for the identity of an object: %s', async (body, flaw) => {
  const head = `import { pool, sum, net, find, Shop } from '../src/index.js'; const shop = new Shop();`;
  expect(await flawIn(head + inTest(body))).toBe(flaw);
});

test.each([
  [`import { test as check } from 'node:test';`, 'check', false],
  [`const { it: check } = require('mocha');`, 'check', false],
  [`import * as runner from 'vitest';`, 'runner.it', false],
  [`const mine = test.extend({});`, 'mine.concurrent', false],
  [`const maybe = process.env.CI ? it.skip : it;`, 'maybe', false],
  [`import { cartTest } from './fixtures.js';`, 'cartTest', false],
  [`import { dbTest } from './fixtures.js';`, 'dbTest', false],
  [`function slow(name, body) { it(name, body, 9000); }`, 'slow', false],
  [`import { scenario } from 'some-library';`, 'scenario', true],
])('follows a test declared by another name: %s', async (head, name, isUncertain) => {
  const tests = await declared(`${head} import { describe as group } from 'vitest';
    group('cart', () => { ${name}('bare', () => { total([1]); }); ${name}('sound', () => assert(total([1]))); });`);
  const suspects = tests.filter((one) => one.suspicion && one.name.startsWith('cart'));
  expect(suspects.map((one) => [one.name, !!one.suspicion!.isUncertain])).toEqual([['cart > bare', isUncertain]]);
});

test.each([
  [`const chai = require('chai'); const expect = chai.expect;`, 'expect(A).to.equal(B)'],
  [`const chai = require('chai'); const { expect } = chai;`, 'expect(A).to.equal(B)'],
  [`var chai = require('chai'), want = chai.use(plugin).expect;`, 'want(A).to.equal(B)'],
  [`const expect = require('chai').expect;`, 'expect(A).to.equal(B)'],
  [`const { equal } = require('chai').assert;`, 'equal(A, B)'],
  [`import * as lib from 'chai'; const { assert: { equal } } = lib;`, 'equal(A, B)'],
  [`import chai from 'chai'; const sure = chai.assert;`, 'sure.equal(A, B)'],
  [`import { expect as want } from 'vitest';`, 'want(A).toBe(B)'],
  [`const chai = require('chai'); chai.should();`, '(A).should.equal(B)'],
  [`let expect; before(async () => { ({ expect } = await import('chai')); });`, 'expect(A).to.equal(B)'],
  [`const { expect } = require('./chai.js');`, 'expect(A).to.equal(B)'],
  [`const sure = require('assert').strict;`, 'sure.equal(A, B)'],
  [`const eq = assert.equal;`, 'eq(A, B)'],
])('reads an assertion by another name: %s', async (head, form) => {
  const bodies = [
    ['sum', 'sum'],
    ['2', '2'],
    ['sum', '1'],
    ['1', 'sum'],
  ].map(([a, b]) => inTest(`const sum = total([1]); ${form.replace('A', a!).replace('B)', `${b})`)};`));
  const tests = await declared(head + bodies.join('') + inTest('total([1]);'));
  expect(tests.map(({ suspicion }) => suspicion?.flaw)).toEqual(['itself', 'constant', undefined, undefined, 'none']);
});

test.each([
  [`let eq = assert.equal; eq = mine;`, 'eq(1, 1);'],
  [`const { expect } = require('./own-chai.js');`, 'expect(() => total([1])).to.be.ok;'],
  [`const sure = require('chai').assert;`, 'sure.isAbove(2, total([1]));'],
  [`const { fail } = assert;`, 'if (total([1])) fail();'],
])('a name that only resembles an idle assertion: %s', async (head, body) => {
  expect(await flawIn(head + inTest(body))).toBeUndefined();
});

describe('an assertion that is true before it is made', () => {
  const head = `import { save, later, sum, Shop } from '../src/index.js'; import * as shop from '../src/index.js';`;
  const tried = 'try { expect(sum([1])).toBe(1); }';

  test.each([
    [
      'swallowed',
      `${tried} catch (e) { expect(e).toBeDefined(); }`,
      `${tried} catch (e) { expect(e).toBeUndefined(); }`,
    ],
    [
      'swallowed',
      `${tried} catch (e) { assert(e instanceof Error); }`,
      `${tried} catch (e) { assert(e instanceof Shop); }`,
    ],
    ['swallowed', `${tried} catch (e) { expect(e).not.toBeNull(); }`, `${tried} catch ({ code }) { assert(code); }`],
    [
      'swallowed',
      `${tried} catch (e) { expect(e).toBeInstanceOf(Error); }`,
      'try { sum(); } catch (e) { expect(e).toBeInstanceOf(Error); }',
    ],
    [
      'swallowed',
      'try { sum(); } catch (e) { assert.ok(e); }',
      'try { sum(); } catch (e) { assert.ok(e); return; } assert.fail();',
    ],
    [
      'swallowed',
      'await save().then((x) => assert(x)).catch((e) => assert(e));',
      'await save().then(() => assert.fail(), (e) => assert(e));',
    ],
    [
      'constant',
      'await save().catch((e) => expect(e).toBeDefined());',
      'expect.assertions(1); await save().catch((e) => expect(e).toBeDefined());',
    ],
    ['constant', 'sum([1]); expect(sum).toBeDefined();', 'expect(sum).toBeDefined();'],
    [
      'constant',
      `shop.sum([1]); expect(typeof shop.sum).toBe('function');`,
      'shop.sum([1]); expect(shop.last).toBeDefined();',
    ],
    [
      'constant',
      'new Shop(); expect(Shop).toBeInstanceOf(Function);',
      'const add = sum(); add(); expect(add).toBeDefined();',
    ],
    ['constant', 'expect(typeof sum([1])).toBeDefined();', `expect(typeof sum([1])).toBe('number');`],
    ['constant', 'expect(sum([1]) === 1).toBeDefined();', 'expect(sum([1]) === 1).toBeTruthy();'],
    ['constant', 'expect(save(1)).toBeDefined();', 'expect(await save(1)).toBeDefined();'],
    ['constant', 'const p = save(1); assert.ok(p);', 'await expect(save(1)).resolves.toBeDefined();'],
    ['constant', 'expect(shop.save(1)).not.toBeNull();', 'expect(later()).toBeDefined();'],
    ['constant', 'const r = sum(); if (r === 1) expect(r).toBe(1);', 'const r = sum(); if (r == 1) expect(r).toBe(1);'],
    ['constant', 'const r = sum(); if (r) { assert(r); }', 'const r = sum(); if (r.a) { r.next(); assert(r.a); }'],
    [
      'constant',
      'const r = sum(); if (1 === r) assert.equal(r, 1);',
      'const r = sum(); if (1 === r) assert.equal(r, 1); else assert.equal(r, 2);',
    ],
  ])('%s: %s', async (flaw, placebo, twin) => {
    const tests = await declared(head + inTest(placebo) + inTest(twin));
    expect(tests.map(({ suspicion }) => suspicion?.flaw)).toEqual([flaw, undefined]);
  });
});

test('reads the shared examples of a helper, and places them where they are called', async () => {
  const own = await declared(`import { bare } from './examples.js';\nbare();`);
  expect(own).toMatchObject([{ name: 'sums', lines: { first: 3 }, suspicion: { flaw: 'none' } }]);
});

test('names a test with cases once, with a pattern for them all', async () => {
  const [found] = await declared(`describe('a (b)', () => {\n  it.each([1])('sums %i', () => {});\n});`);
  expect(found).toMatchObject({ name: 'a (b) > sums %i', lines: { first: 3, last: 3 } });
  expect(['a (b) > sums 1', 'a (b) > adds 1'].map((name) => new RegExp(found!.pattern!).test(name))).toEqual([
    true,
    false,
  ]);
});
