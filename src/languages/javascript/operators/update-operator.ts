/** `a++` becomes `a--`. */

import { withToken } from './operator.ts';
import type { Operator } from './operator.ts';

export const updateOperator: Operator = {
  name: 'UpdateOperator',
  visit: {
    UpdateExpression(node, tree) {
      const start = node.prefix ? node.start : node.end - 2;
      return [withToken(tree, node, { start, end: start + 2 }, node.operator === '++' ? '--' : '++')];
    },
  },
};
