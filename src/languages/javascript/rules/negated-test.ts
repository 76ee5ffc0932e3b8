/** Under a `!`, negating an equality is dropping the `!`, and forcing the operand is forcing the whole the other way. */

import { bracketed, unbracketed } from '../syntax/nodes.ts';
import { editBy, editTo } from './rule.ts';
import type { Rule } from './rule.ts';

export const negatedTest: Rule = {
  name: 'negated-test',
  operators: ['BooleanLiteral', 'ConditionalExpression'],
  sameAs({ node, operator, replacement }, tree) {
    if (operator === 'ConditionalExpression') {
      const holder = bracketed(node).parent!;
      const isNegated = holder.type === 'UnaryExpression' && holder.operator === '!';
      return isNegated ? editTo(tree, holder, replacement === 'false') : undefined;
    }
    const operand = node.type === 'UnaryExpression' ? unbracketed(node.argument) : undefined;
    // Not for `<` and its like: with NaN, `a < b` and `a >= b` are both false.
    const isEquality = operand?.type === 'BinaryExpression' && /^[=!]==?$/.test(operand.operator);
    return isEquality ? editBy(tree, operand, 'EqualityOperator') : undefined;
  },
};
