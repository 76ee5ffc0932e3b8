/** `a?.b` becomes `a.b`. */

import { isNumber, nextToken } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { withToken } from './operator.ts';
import type { Change, Operator } from './operator.ts';

function required(tree: Tree, link: Node, head: Node, token: string): Change {
  const start = nextToken(tree.text, head.end);
  // A dot straight after digits would be a decimal point.
  return withToken(tree, link, { start, end: start + '?.'.length }, isNumber(head) ? ` ${token}` : token);
}

export const optionalChaining: Operator = {
  name: 'OptionalChaining',
  visit: {
    MemberExpression: (node, tree) =>
      node.optional ? [required(tree, node, node.object, node.computed ? '' : '.')] : [],
    CallExpression: (node, tree) => (node.optional ? [required(tree, node, node.callee, '')] : []),
  },
};
