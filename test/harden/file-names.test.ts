/** The names of the files that a model's tests stand in. */

import { expect, test } from 'vitest';
import { unitFileBeside } from '../../src/harden/file-names.ts';

function nameFor(file: string, name: string, beside: string, extras: string[] = []) {
  const unit = { file, name, key: name, lines: { first: 1, last: 2 }, mutants: [] };
  return unitFileBeside({ unit, beside, extras, sources: [file, 'src/util/text.ts', 'shop/text.py'] });
}

test.each([
  ['src/cart.ts', 'Cart.add', 'test/cart.test.ts', 'test/cart.add.test.ts'],
  ['src/cart.ts', 'Cart.#sum', 'test/cart.unit.spec.ts', 'test/cart.sum.unit.spec.ts'],
  ['src/cart.js', 'total', 'test/CartTest.js', 'test/CartTotalTest.js'],
  ['src/fee.ts', 'fee', 'src/fee.test.ts', 'src/fee.more.test.ts'],
  ['src/cart.ts', 'total', 'test/api.test.ts', 'test/api.total.test.ts'],
  ['src/cart.ts', 'total', 'test/text.test.ts', 'test/cart.total.test.ts'],
  ['src/ui/Row.tsx', 'render', 'src/util/text.test.ts', 'src/ui/Row.render.test.tsx'],
  ['shop/cart.py', 'Cart.__len__', 'tests/test_cart.py', 'tests/test_cart_len.py'],
  ['shop/cart.py', 'total', 'tests/test_text.py', 'tests/test_cart_total.py'],
  ['shop/cart.py', 'total', 'shop/cart_test.py', 'shop/cart_total_test.py'],
  ['shop/cart.py', 'total', 'shop/tests.py', 'shop/tests_total.py'],
])('%s, %s, beside %s', (file, name, beside, expected) => {
  expect(nameFor(file, name, beside)).toBe(expected);
});

test('a mode and a number keep the ending that the runner looks for', () => {
  expect(nameFor('a.ts', 'f', 'a.test.ts', ['property', '2'])).toBe('a.f-property-2.test.ts');
  expect(nameFor('a.py', 'f', 'test_a.py', ['property', '2'])).toBe('test_a_f_property_2.py');
});

test.each([
  ["routes['../../.git/hooks/pre-commit']", 'test/cart.githooksprecommit.test.ts'],
  ['$(touch x)', 'test/cart.x.test.ts'],
  ['größe', 'test/cart.groe.test.ts'],
  ['合計', 'test/cart.module.test.ts'],
])('the name %s chooses no path', (name, expected) => {
  expect(nameFor('src/cart.ts', name, 'test/cart.test.ts')).toBe(expected);
});
