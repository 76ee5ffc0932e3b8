/** A well-known method becomes its opposite, or its call is dropped: `a.trim()` becomes `a`. */

import { spliced, textOf } from '../syntax/tree.ts';
import type { Operator } from './operator.ts';

const DROPPED = new Set(['charAt', 'filter', 'reverse', 'slice', 'sort', 'substr', 'substring', 'trim']);

const OPPOSITES: [string, string][] = [
  ['startsWith', 'endsWith'],
  ['some', 'every'],
  ['min', 'max'],
  ['trimStart', 'trimEnd'],
  ['toLowerCase', 'toUpperCase'],
  ['toLocaleLowerCase', 'toLocaleUpperCase'],
  ['setDate', 'setTime'],
  ['setFullYear', 'setMonth'],
  ['setHours', 'setMinutes'],
  ['setSeconds', 'setMilliseconds'],
  ['setUTCFullYear', 'setUTCMonth'],
  ['setUTCHours', 'setUTCMinutes'],
  ['setUTCSeconds', 'setUTCMilliseconds'],
];

const SWAPS = new Map([...OPPOSITES, ...OPPOSITES.map(([a, b]) => [b, a] as const), ['setUTCDate', 'setTime']]);

export const methodExpression: Operator = {
  name: 'MethodExpression',
  visit: {
    CallExpression(node, tree) {
      const { callee } = node;
      if (callee.type !== 'MemberExpression' || callee.computed || callee.property.type !== 'Identifier') return [];
      const { object, property } = callee;
      const swap = SWAPS.get(property.name);
      if (swap) return [{ node, text: spliced(tree, node, property, swap), shape: node, focus: property }];
      if (!DROPPED.has(property.name) || object.type === 'Super') return [];
      return [{ node, text: textOf(tree, object), shape: object, focus: property }];
    },
  },
};
