/** `-a` becomes `+a`, and `~a` becomes `a`. */

import { withoutPrefix, withToken } from './operator.ts';
import type { Operator } from './operator.ts';

const SWAPS: Partial<Record<string, string>> = { '+': '-', '-': '+' };

export const unaryOperator: Operator = {
  name: 'UnaryOperator',
  visit: {
    UnaryExpression(node, tree) {
      if (node.operator === '~') return [withoutPrefix(tree, node)];
      const swap = SWAPS[node.operator];
      return swap ? [withToken(tree, node, { start: node.start, end: node.start + 1 }, swap)] : [];
    },
  },
};
