/** `[a, b]` becomes `[]`, and an empty array gains an element. */

import type { NodeOf } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { emptied, FILLER } from './operator.ts';
import type { Change, Operator } from './operator.ts';

function constructed(node: NodeOf<'CallExpression' | 'NewExpression'>, tree: Tree): Change[] {
  if (node.callee.type !== 'Identifier' || node.callee.name !== 'Array') return [];
  const head = tree.text.slice(node.start, (node.typeArguments ?? node.callee).end);
  return [emptied(node, head + (node.arguments.length > 0 ? '()' : '([])'))];
}

export const arrayDeclaration: Operator = {
  name: 'ArrayDeclaration',
  visit: {
    ArrayExpression: (node) => [emptied(node, node.elements.length > 0 ? '[]' : `['${FILLER}']`)],
    CallExpression: constructed,
    NewExpression: constructed,
  },
};
