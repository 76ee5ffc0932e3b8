/** An emptied `case` that falls through to the very statements that it lost. */

import { endsInJump } from '../syntax/nodes.ts';
import type { NodeOf } from '../syntax/parser.ts';
import { textOf } from '../syntax/tree.ts';
import { equivalence } from './rule.ts';

export const sameCase = equivalence('same-case', ['ConditionalExpression'], ({ node }, tree) => {
  if (node.type !== 'SwitchCase' || !endsInJump(node.consequent.at(-1))) return false;
  const { cases } = node.parent as NodeOf<'SwitchStatement'>;
  const next = cases.find(({ start, consequent }) => start > node.start && consequent.length > 0);
  return (
    next?.consequent.length === node.consequent.length &&
    next.consequent.every((statement, at) => textOf(tree, statement) === textOf(tree, node.consequent[at]!))
  );
});
