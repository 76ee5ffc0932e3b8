/** What the text of a loop says about how it can end. */

import type { Node } from '../syntax/parser.ts';

/** Whether the loop around this body can never end once the body is empty. */
export function spinsWhenEmpty(body: Node): boolean {
  const loop = body.parent;
  if (loop?.type !== 'ForStatement' && loop?.type !== 'WhileStatement' && loop?.type !== 'DoWhileStatement') {
    return false;
  }
  const hasUpdate = loop.type === 'ForStatement' && loop.update !== null;
  return loop.body === body && !hasUpdate && (loop.test === null || isPure(loop.test));
}

/** Whether it only reads values. */
export function isPure(node: Node | undefined): boolean {
  switch (node?.type) {
    case 'Identifier':
    case 'Literal':
    case 'ThisExpression':
      return true;
    case 'MemberExpression':
      return isPure(node.object) && (!node.computed || isPure(node.property));
    case 'BinaryExpression':
    case 'LogicalExpression':
      return isPure(node.left) && isPure(node.right);
    case 'UnaryExpression':
      return node.operator !== 'delete' && isPure(node.argument);
    case 'ChainExpression':
    case 'ParenthesizedExpression':
    case 'TSNonNullExpression':
    case 'TSAsExpression':
      return isPure(node.expression);
    default:
      return false;
  }
}
