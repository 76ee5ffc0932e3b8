/** `await a` becomes `a`. */

import { isFunction, wrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { withoutPrefix } from './operator.ts';
import type { Operator } from './operator.ts';

/** A function's result is awaited anyway, so no test could miss that `await` unless clean-up or a `catch` follows. */
function isRedundant(node: Node): boolean {
  let holder = wrapped(node).parent!;
  if (holder.type !== 'ReturnStatement') return holder.type === 'ArrowFunctionExpression';
  for (; !isFunction(holder); holder = holder.parent!) {
    if (holder.type === 'TryStatement' || holder.type === 'Program') return false;
    if (holder.type === 'BlockStatement' && holder.body.some(disposes)) return false;
  }
  return true;
}

function disposes(statement: Node): boolean {
  return statement.type === 'VariableDeclaration' && statement.kind.endsWith('using');
}

export const awaitExpression: Operator = {
  name: 'AwaitExpression',
  visit: { AwaitExpression: (node, tree) => (isRedundant(node) ? [] : [withoutPrefix(tree, node)]) },
};
