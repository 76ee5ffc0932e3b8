/** Ignores `Error.captureStackTrace(this, …)`, which trims an error's own stack, and the test of whether it exists. */

import { NOISE_REASONS } from '../../noise.ts';
import { callIn, dottedName, nearest } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import type { Filter } from './filter.ts';

const CAPTURE = 'captureStackTrace';

export const stackTrace: Filter = (tree) => {
  if (!tree.text.includes(CAPTURE)) return () => undefined;
  return nearest((node) => (onlyTrims(node, tree) ? NOISE_REASONS['stack-trace'] : undefined));
};

function onlyTrims(node: Node, tree: Tree): boolean {
  if (node.type === 'BlockStatement') return node.body.length === 1 && onlyTrims(node.body[0]!, tree);
  if (node.type === 'IfStatement') {
    return !node.alternate && onlyTrims(node.consequent, tree) && textOf(tree, node.test).includes(CAPTURE);
  }
  const call = node.type === 'ExpressionStatement' ? callIn(node.expression) : undefined;
  return call?.arguments[0]?.type === 'ThisExpression' && dottedName(call.callee) === `Error.${CAPTURE}`;
}
