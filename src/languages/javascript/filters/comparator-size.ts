/** Ignores the size of the `1` or `-1` that a function written inside `sort(…)` returns. Its sign is still mutated. */

import { functionAround } from '../syntax/locals.ts';
import { isNumber, keyName, wrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { noiseFilter } from './filter.ts';

export const comparatorSize = noiseFilter('comparator-size', 'NumberLiteral', (node, tree) => {
  if (!isNumber(node) || node.value === 0 || !isReturned(node)) return false;
  const call = functionAround(tree, node)?.parent;
  if (call?.type !== 'CallExpression' || call.callee.type !== 'MemberExpression') return false;
  return !call.callee.computed && /^(?:sort|toSorted)$/.test(keyName(call.callee.property));
});

function isReturned(node: Node): boolean {
  const whole = wrapped(node);
  const holder = whole.parent!;
  if (holder.type === 'UnaryExpression') return holder.operator === '-' && isReturned(holder);
  if (holder.type === 'ConditionalExpression') return holder.test !== whole && isReturned(holder);
  return holder.type === 'ReturnStatement' || holder.type === 'ArrowFunctionExpression';
}
