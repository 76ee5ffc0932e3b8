/** A statement that only calls, or throws a new error, is removed. */

import { callIn, unwrapped } from '../syntax/nodes.ts';
import { replaced } from './operator.ts';
import type { Operator } from './operator.ts';

export const callExpression: Operator = {
  name: 'CallExpression',
  visit: {
    ExpressionStatement(node) {
      const call = callIn(node.expression);
      return call && call.callee.type !== 'Super' ? [replaced(node, ';')] : [];
    },
    ThrowStatement: (node) => (unwrapped(node.argument).type === 'NewExpression' ? [replaced(node, ';')] : []),
  },
};
