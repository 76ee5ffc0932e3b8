/** `a?.b` is `a.b` where a test has already shown that the local `a` is neither `null` nor `undefined`. */

import { isSettledLocal } from '../syntax/locals.ts';
import { endsInJump, isFunction, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { equivalence } from './rule.ts';

export const guardedChain = equivalence('guarded-chain', ['OptionalChaining'], ({ node }, tree) => {
  const head = headOf(node);
  if (head?.type !== 'Identifier') return false;
  // The test must be on this variable, not on an outer one of its name.
  const isIt = (other: Node): boolean =>
    other.type === 'Identifier' && other.name === head.name && isSettledLocal(tree, other);
  for (let inner = node; inner.parent && !isFunction(inner); inner = inner.parent) {
    if (isGuarded(inner, isIt)) return isIt(head);
  }
  return false;
});

function headOf(link: Node): Node | undefined {
  if (link.type === 'ChainExpression') return link.expression;
  if (link.type === 'MemberExpression') return unwrapped(link.object);
  return link.type === 'CallExpression' ? unwrapped(link.callee) : undefined;
}

/** Whether its parent runs the node only when the variable has a value. */
function isGuarded(node: Node, isIt: (node: Node) => boolean): boolean {
  const holder = node.parent!;
  switch (holder.type) {
    case 'LogicalExpression':
      return holder.right === node && holder.operator !== '??' && shows(holder.left, holder.operator === '&&', isIt);
    case 'IfStatement':
    case 'ConditionalExpression':
      return holder.test !== node && shows(holder.test, holder.consequent === node, isIt);
    case 'BlockStatement':
      return holder.body.some(
        (earlier) =>
          earlier.end <= node.start &&
          earlier.type === 'IfStatement' &&
          endsInJump(earlier.consequent) &&
          shows(earlier.test, false, isIt),
      );
    default:
      return false;
  }
}

/** Whether this outcome of the test shows that the variable has a value. */
function shows(expression: Node, outcome: boolean, isIt: (node: Node) => boolean): boolean {
  const test = unwrapped(expression);
  switch (test.type) {
    case 'Identifier':
      return outcome && isIt(test);
    case 'UnaryExpression':
      return test.operator === '!' && shows(test.argument, !outcome, isIt);
    case 'LogicalExpression':
      return (
        test.operator === (outcome ? '&&' : '||') &&
        (shows(test.right, outcome, isIt) || shows(test.left, outcome, isIt))
      );
    case 'BinaryExpression': {
      const isNull = test.right.type === 'Literal' && test.right.raw === 'null';
      return isNull && test.operator === (outcome ? '!=' : '==') && isIt(test.left);
    }
    default: {
      // `a?.b.c()` is true only when `a` has a value.
      const head = headOf(test);
      const isLink = head !== undefined && (head.type === 'Identifier' || headOf(head) !== undefined);
      return outcome && isLink && shows(head, true, isIt);
    }
  }
}
