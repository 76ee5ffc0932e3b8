/** `a < b` becomes `a <= b` and `a >= b`; `a === b` becomes `a !== b`. */

import { spliced } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { withOperator } from './operator.ts';
import type { Change, Operator } from './operator.ts';

const SWAPS: Partial<Record<string, string[]>> = {
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  '==': ['!='],
  '!=': ['=='],
  '===': ['!=='],
  '!==': ['==='],
};

const LISTS = new Set(['CallExpression', 'NewExpression', 'ArrayExpression', 'SequenceExpression']);

/** TypeScript reads `f(a < b, c > (d))` as a call of `a` with type arguments. */
function keptFromTypeArguments(tree: Tree, change: Change): Change {
  const list = change.node.parent!;
  if (tree.grammar.lang === 'jsx' || !LISTS.has(list.type) || !/^[<>]$/.test(change.shape.operator!)) return change;
  if (!/<[^=][^<]*,[^<]*[^=]>[ \t]*[(`\r\n]/.test(spliced(tree, list, change.node, change.text))) return change;
  return { ...change, text: `(${change.text})`, shape: { type: 'ParenthesizedExpression' } };
}

export const equalityOperator: Operator = {
  name: 'EqualityOperator',
  visit: {
    BinaryExpression: (node, tree) =>
      (SWAPS[node.operator] ?? []).map((swap) => keptFromTypeArguments(tree, withOperator(tree, node, swap))),
  },
};
