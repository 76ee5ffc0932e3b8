/** `n` becomes `n + 1`, written as one literal. */

import { replaced } from './operator.ts';
import type { Operator } from './operator.ts';

const RADIXES: Partial<Record<string, number>> = { '0x': 16, '0o': 8, '0b': 2 };

function successor(value: number | bigint): number | bigint {
  if (typeof value === 'bigint') return value + 1n;
  // Rounded, or 0.14 would become 1.1400000000000001.
  return Number.isInteger(value) ? value + 1 : Number((value + 1).toPrecision(15));
}

export const numberLiteral: Operator = {
  name: 'NumberLiteral',
  visit: {
    Literal(node) {
      const { value, raw } = node;
      if (typeof value !== 'number' && typeof value !== 'bigint') return [];
      const next = successor(value);
      if (next === value) return [];
      const prefix = raw!.slice(0, 2);
      const radix = RADIXES[prefix.toLowerCase()];
      const digits = radix ? prefix + next.toString(radix) : String(next);
      return [replaced(node, typeof next === 'bigint' ? `${digits}n` : digits)];
    },
  },
};
