/** In a product of whole numbers, such as `24 * 60 * 60`, raising either of two equal factors gives the same value. */

import { isNumber } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { editBy } from './rule.ts';
import type { Rule } from './rule.ts';

export const equalFactors: Rule = {
  name: 'equal-factors',
  operators: ['NumberLiteral'],
  sameAs({ node }, tree) {
    const product = node.parent!;
    if (!isProduct(product) || product.right !== node || !isNumber(node)) return undefined;
    const earlier = wholeFactors(product.left);
    const twin = earlier?.find(({ value }) => value === node.value);
    if (!earlier || !twin) return undefined;
    // Past 2^53 the order of the factors decides the rounding.
    const bound = earlier.reduce((total, { value }) => total * (value + 1), node.value + 1);
    return Number.isSafeInteger(bound) ? editBy(tree, twin, 'NumberLiteral') : undefined;
  },
};

function isProduct(node: Node): node is NodeOf<'BinaryExpression'> {
  return node.type === 'BinaryExpression' && node.operator === '*';
}

function wholeFactors(product: Node): (Node & { value: number })[] | undefined {
  const factors: Node[] = [];
  let rest = product;
  for (; isProduct(rest); rest = rest.left) factors.push(rest.right);
  factors.push(rest);
  return factors.every(isNumber) && factors.every(({ value }) => Number.isInteger(value)) ? factors : undefined;
}
