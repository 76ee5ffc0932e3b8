/** Which units a hunt is aimed at. */

import { describe, expect, test } from 'vitest';
import type { HuntOptions } from '../../src/jobs/hunt/options.ts';
import { type Folder, folder, isolate, refusal, repository } from '../project/folder.ts';
import { aimIn, lines } from './facades.ts';

isolate();

const CART = lines(
  "import { round } from './money.js';",
  'const RATE = 2;',
  'function taxed(n) {',
  '  return n * RATE;',
  '}',
  '/** Sums. */',
  'export function total(n) {',
  '  if (n < 0) throw new RangeError();',
  '  return taxed(n);',
  '}',
  '',
  'export class Cart {',
  '  add(n) { return round(n); }',
  '}',
  'export const LIMIT = 3;',
);
const SHOP = {
  'package.json': { name: 'the-shop', main: 'src/index.js' },
  'README.md': "const makeShop = require('the-shop');",
  'src/index.js': "export { total, total as sum, Cart, LIMIT } from './cart.js';\nexport default () => 1;\n",
  'src/cart.js': CART,
  'src/money.js': 'export function round(n) {\n  return n;\n}\n',
  'docs/cart.md': 'A cart adds up.',
};

async function names(project: Folder, options?: HuntOptions): Promise<string[]> {
  return (await aimIn(project, options)).targets.map(({ name }) => name);
}

describe('the scope', () => {
  test.each<[HuntOptions, string[]]>([
    [{ all: true }, ['total', 'Cart', 'theShop']],
    [{ paths: ['src/cart.js'] }, ['total', 'Cart']],
    [{ paths: ['src/cart.js:13'] }, ['Cart']],
    [{ paths: ['src/cart.js:6'] }, ['total']],
    [{ paths: ['src/cart.js:2'] }, ['total']],
    [{ paths: ['src/money.js'] }, ['round']],
    [{ units: ['Cart.add', 'sum', 'total'] }, ['total', 'Cart']],
    [{ units: ['add'] }, ['Cart']],
    [{ units: ['default'] }, ['theShop']],
    [{ units: ['makeShop'] }, ['theShop']],
    [{ units: ['round'] }, ['round']],
  ])('%j gives %j', async (options, expected) => {
    expect(await names(folder(SHOP), options)).toEqual(expected);
  });

  test('of a change takes the callers of a private helper, and a unit that only lost a line', async () => {
    const project = repository(SHOP);
    expect(await aimIn(project)).toMatchObject({ targets: [], emptyBecause: expect.stringContaining('no changes') });
    project.write({ 'src/money.js': SHOP['src/money.js'].replace('return n', 'return -n') });
    expect(await aimIn(project)).toMatchObject({
      targets: [{ name: 'Cart' }],
      notes: ['Private code in scope brought in Cart (uses round).'],
    });
    project.write({ ...SHOP, 'src/cart.js': CART.replace(/ {2}if.*\n/, '') });
    expect(await names(project)).toEqual(['total']);
  });

  test("a unit's code is its own and that of its private helpers", async () => {
    const [target] = (await aimIn(folder(SHOP), { units: ['total'] })).targets;
    expect(target).toMatchObject({ file: 'src/cart.js', aliases: ['sum'], dir: '' });
    expect(target!.lines.map(({ first, last }) => `${first}-${last}`)).toEqual(['7-10', '3-5', '2-2']);
  });

  test('in Python follows __all__, private modules and their helpers', async () => {
    const project = folder({
      'pyproject.toml': '',
      'shop/__init__.py': 'from ._cart import total, other\n__all__ = ["total"]\n',
      'shop/_cart.py': 'from . import _tax\ndef total(n):\n    return _tax.taxed(n)\ndef other(): pass\n',
      'shop/_tax/__init__.py': 'def taxed(n):\n    return n\n',
      'shop/models.py': 'class Item:\n    price: int\nclass Box:\n    def open(self):\n        return 1\n',
    });
    expect(await names(project, { all: true })).toEqual(['total', 'Box']);
    expect(await names(project, { paths: ['shop/_tax'] })).toEqual(['total']);
  });

  test('of a name reaches a package that only exists built', async () => {
    const project = folder({
      'package.json': { main: 'dist/a.min.js' },
      'dist/a.min.js': 'function t(){}export{t as parse};',
    });
    expect(await names(project, { units: ['parse'] })).toEqual(['parse']);
  });
});

describe('the list in the config', () => {
  const targets = [{ path: 'src/cart.js', unit: 'total', spec: ['docs/cart.md'] }, { path: 'src/money.js' }];
  const specs = async (options: HuntOptions): Promise<string[]> =>
    (await aimIn(folder({ ...SHOP, 'testbite.config.json': { targets } }).at('src'), options)).targets.map(
      (one) => `${one.name}: ${one.specs.join()}`,
    );

  test('is the default, and lends its specs to any other scope', async () => {
    expect(await specs({})).toEqual(['total: docs/cart.md', 'round: ']);
    expect(await specs({ paths: ['cart.js'], specs: ['../README.md'] })).toEqual([
      'total: README.md,docs/cart.md',
      'Cart: README.md',
    ]);
  });

  test.each([
    [{ path: 'src/cart.js', unit: 'totl' }, /^Entry 1 of "targets".*"totl"/],
    [{ path: 'src/gone.js' }, /^Entry 1 of "targets".*no file or folder/],
    [{ path: 'src/cart.js', spec: 'gone.md' }, /gone\.md, named by "targets".*does not exist/],
    [{ path: 'src/cart.js', specs: [] }, /unknown key/],
    [{ unit: 'total' }, /"targets\.path"/],
  ])('refuses %j', async (entry, cause) => {
    const project = folder({ ...SHOP, 'testbite.config.json': { targets: [entry] } });
    expect((await refusal(() => aimIn(project))).cause).toMatch(cause);
  });
});

test.each<[HuntOptions, RegExp]>([
  [{ units: ['Cart.ad'] }, /no public unit "Cart.ad".*Did you mean "Cart.add"/],
  [{ units: ['zzzzzz'], paths: ['src/cart.js'] }, /in src\/cart.js.*Those there are .*total/],
  [{ units: ['taxed'] }, /"taxed" in src\/cart.js is not exported/],
  [{ specs: ['gone.md'] }, /gone.md, given by --spec, does not exist/],
  [{ specs: ['docs'] }, /is a folder/],
  [{ specs: ['a.bin'] }, /not UTF-8 text/],
  [{ specs: ['blank.md'] }, /blank.md, given by --spec, is empty/],
  [{ specs: ['huge.md'] }, /has 1.9 MB, and the limit is 1 MB/],
  [{ paths: ['broken.js'] }, /broken.js:1:\d+ does not parse/],
])('refuses %j', async (options, message) => {
  const project = folder({
    ...SHOP,
    'a.bin': 'a\0',
    'blank.md': '\uFEFF\r\n',
    ...(options.specs && { 'huge.md': 'a'.repeat(2e6) }),
    ...(options.paths && { 'broken.js': 'export (' }),
  });
  expect(Object.values(await refusal(() => aimIn(project, options))).join(' ')).toMatch(message);
});
