/** `(a) => a.b` becomes `() => undefined`. */

import { isUndefined, unbracketed } from '../syntax/nodes.ts';
import { emptied } from './operator.ts';
import type { Operator } from './operator.ts';

export const arrowFunction: Operator = {
  name: 'ArrowFunction',
  visit: {
    ArrowFunctionExpression: (node) =>
      node.expression && !isUndefined(unbracketed(node.body)) ? [emptied(node, '() => undefined')] : [],
  },
};
