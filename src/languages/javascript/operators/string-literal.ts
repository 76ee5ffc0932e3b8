/** A string becomes empty, and an empty one is filled. */

import { dottedName, isString } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { FILLER, replaced } from './operator.ts';
import type { Operator } from './operator.ts';

/** Not a directive, a plain JSX attribute or a symbol's description. */
function isData({ parent }: Node): boolean {
  if (parent?.type === 'CallExpression') return dottedName(parent.callee) !== 'Symbol';
  return parent?.type !== 'ExpressionStatement' && parent?.type !== 'JSXAttribute';
}

export const stringLiteral: Operator = {
  name: 'StringLiteral',
  visit: {
    Literal(node, tree) {
      if (!isString(node) || !isData(node)) return [];
      const quote = tree.text.charAt(node.start);
      return [replaced(node, quote + (node.value === '' ? FILLER : '') + quote)];
    },
    TemplateLiteral: (node) =>
      isData(node) ? [replaced(node, node.end - node.start === 2 ? `\`${FILLER}\`` : '``')] : [],
  },
};
