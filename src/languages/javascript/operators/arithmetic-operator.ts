/** `a + b` becomes `a - b`. */

import { isText, unbracketed } from '../syntax/nodes.ts';
import { withOperator } from './operator.ts';
import type { Operator } from './operator.ts';

const SWAPS: Partial<Record<string, string>> = { '+': '-', '-': '+', '*': '/', '/': '*', '%': '*' };

export const arithmeticOperator: Operator = {
  name: 'ArithmeticOperator',
  visit: {
    BinaryExpression(node, tree) {
      const swap = SWAPS[node.operator];
      if (!swap) return [];
      const left = unbracketed(node.left);
      const joinsText = isText(node.right) || isText(left.type === 'BinaryExpression' ? left.right : left);
      return joinsText ? [] : [withOperator(tree, node, swap)];
    },
  },
};
