/** The source of a small shop, and an everyday change to it: delivery charges, with tests that leave a few gaps. */

import type { Files } from './files.ts';

const CART = `export interface Item {
  name: string;
  cents: number;
  quantity: number;
  grams: number;
}

export function subtotal(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}
`;

// As in real code, some mutants of the counting loop never end.
const CART_CHANGE = `
export function parcels(items: Item[], maxGrams: number): number {
  let count = 0;
  let room = 0;
  for (const { grams, quantity } of items) {
    for (let i = 0; i < quantity; i++) {
      if (grams > room) {
        count += 1;
        room = maxGrams;
      }
      room -= grams;
    }
  }
  return count;
}

export function delivery(items: Item[], express: boolean): number {
  if (!express && subtotal(items) >= 5000) return 0;
  return parcels(items, 2000) * (express ? 900 : 400);
}
`;

function cartTest(imports: string, more: string): string {
  return `import { expect, test } from 'vitest';
import { ${imports} } from '../src/cart.js';

const book = { name: 'book', cents: 1200, quantity: 2, grams: 600 };
const lamp = { name: 'lamp', cents: 3500, quantity: 1, grams: 1500 };

test('adds up the items', () => {
  expect(subtotal([book, lamp])).toBe(5900);
  expect(subtotal([])).toBe(0);
});
${more}`;
}

const CART_TEST_CHANGE = `
test('starts a new parcel when one is full', () => {
  expect(parcels([book], 2000)).toBe(1);
  expect(parcels([book, lamp], 2000)).toBe(2);
});

test('delivers a large order free, unless by express', () => {
  expect(delivery([book], false)).toBe(400);
  expect(delivery([book, lamp], false)).toBe(0);
  expect(delivery([book, lamp], true)).toBe(1800);
});
`;

export const COMMITTED: Files = {
  'src/cart.ts': CART,
  'src/money.ts': `export function formatCents(cents: number): string {
  const sign = cents < 0 ? '-' : '';
  return sign + '$' + (Math.abs(cents) / 100).toFixed(2);
}
`,
  'src/stock.ts': `export function reserve(stock: Map<string, number>, name: string, quantity: number): void {
  const left = (stock.get(name) ?? 0) - quantity;
  if (left < 0) throw new RangeError('Out of stock: ' + name);
  stock.set(name, left);
}
`,
  'test/cart.test.ts': cartTest('subtotal', ''),
  'test/money.test.ts': `import { expect, test } from 'vitest';
import { formatCents } from '../src/money.js';

test('formats charges and refunds', () => {
  expect(formatCents(1205)).toBe('$12.05');
  expect(formatCents(-50)).toBe('-$0.50');
});
`,
  'test/stock.test.ts': `import { expect, test } from 'vitest';
import { reserve } from '../src/stock.js';

test('takes from the stock', () => {
  const stock = new Map([['book', 3]]);
  reserve(stock, 'book', 2);
  expect(stock.get('book')).toBe(1);
});

test('refuses more than there is', () => {
  expect(() => reserve(new Map(), 'lamp', 1)).toThrow('Out of stock');
});
`,
};

export const UNCOMMITTED: Files = {
  'src/cart.ts': CART + CART_CHANGE,
  'test/cart.test.ts': cartTest('delivery, parcels, subtotal', CART_TEST_CHANGE),
};
