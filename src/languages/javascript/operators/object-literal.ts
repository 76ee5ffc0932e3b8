/** `{ a: 1 }` becomes `{}`. */

import { emptied } from './operator.ts';
import type { Operator } from './operator.ts';

export const objectLiteral: Operator = {
  name: 'ObjectLiteral',
  visit: { ObjectExpression: (node) => (node.properties.length > 0 ? [emptied(node, '{}')] : []) },
};
