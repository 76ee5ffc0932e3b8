/** `a && b` becomes `a || b`; `a || b` and `a ?? b` become `a && b`. */

import { withOperator } from './operator.ts';
import type { Operator } from './operator.ts';

export const logicalOperator: Operator = {
  name: 'LogicalOperator',
  visit: { LogicalExpression: (node, tree) => [withOperator(tree, node, node.operator === '&&' ? '||' : '&&')] },
};
