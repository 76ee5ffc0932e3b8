/** `a * 1` is `a / 1`, and likewise with `-1`: both convert `a` once, keep NaN and the sign of zero, and refuse a BigInt. */

import { isNumber, unwrapped } from '../syntax/nodes.ts';
import { equivalence } from './rule.ts';

export const timesOne = equivalence('times-one', ['ArithmeticOperator', 'AssignmentOperator'], ({ node }) => {
  if (node.type !== 'BinaryExpression' && node.type !== 'AssignmentExpression') return false;
  const right = unwrapped(node.right);
  const size = right.type === 'UnaryExpression' && right.operator === '-' ? right.argument : right;
  return /^[*/]=?$/.test(node.operator) && isNumber(size) && size.value === 1;
});
