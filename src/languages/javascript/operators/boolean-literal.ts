/** `true` becomes `false`, and `!a` becomes `a`. */

import { replaced, withoutPrefix } from './operator.ts';
import type { Operator } from './operator.ts';

export const booleanLiteral: Operator = {
  name: 'BooleanLiteral',
  visit: {
    Literal: (node) => (typeof node.value === 'boolean' ? [replaced(node, String(!node.value))] : []),
    UnaryExpression: (node, tree) => (node.operator === '!' ? [withoutPrefix(tree, node)] : []),
  },
};
