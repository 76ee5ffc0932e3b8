/** A number whose value is thrown away, as in `void 0` and `(0, f)()`, or only has to be true, as in `while (1)`. */

import { bracketed, isNumber } from '../syntax/nodes.ts';
import { equivalence } from './rule.ts';

export const unreadNumber = equivalence('unread-number', ['NumberLiteral'], ({ node }) => {
  const whole = bracketed(node);
  const holder = whole.parent!;
  if (holder.type === 'SequenceExpression') return holder.expressions.at(-1) !== whole;
  const isTrue = isNumber(node) && node.value > 0;
  if (holder.type === 'UnaryExpression') return holder.operator === 'void' || (holder.operator === '!' && isTrue);
  return isTrue && holder.type !== 'SwitchCase' && 'test' in holder && holder.test === whole;
});
