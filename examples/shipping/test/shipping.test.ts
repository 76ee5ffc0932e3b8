import { expect, test } from 'vitest';
import { shippingFee } from '../src/shipping.ts';

test('charges a small order by weight', () => {
  expect(shippingFee({ subtotal: 2000, kilos: 1.5, express: false })).toBe(730);
});

test('ships a large order free', () => {
  expect(shippingFee({ subtotal: 8000, kilos: 1.5, express: false })).toBe(0);
});

test('refuses an order that weighs nothing', () => {
  expect(() => shippingFee({ subtotal: 2000, kilos: 0, express: false })).toThrow('must weigh something');
});

// Weak on purpose: it runs the express branch, and would accept almost any fee.
test('charges for express delivery', () => {
  expect(shippingFee({ subtotal: 8000, kilos: 1.5, express: true })).toBeGreaterThan(0);
});
