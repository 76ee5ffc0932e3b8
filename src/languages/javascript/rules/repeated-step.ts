/** Dropping either of two equal steps, as in `!!a`, `~~a` or `a.trim().trim()`, leaves the same text. */

import type { Node } from '../syntax/parser.ts';
import { spliced, textOf } from '../syntax/tree.ts';
import { editBy } from './rule.ts';
import type { Rule } from './rule.ts';

export const repeatedStep: Rule = {
  name: 'repeated-step',
  operators: ['AwaitExpression', 'BooleanLiteral', 'MethodExpression', 'UnaryOperator'],
  sameAs({ node, operator, replacement }, tree) {
    const operand = operandOf(node);
    if (operand?.type !== node.type) return undefined;
    const inner = editBy(tree, operand, operator);
    // The outer edit may have gained brackets, which its place needs.
    const left = textOf(tree, operand);
    const leavesOperand = [left, `(${left})`].includes(replacement.replace(/^;/, ''));
    return inner && leavesOperand && spliced(tree, node, operand, inner.replacement) === left ? inner : undefined;
  },
};

function operandOf(node: Node): Node | undefined {
  if (node.type === 'UnaryExpression' || node.type === 'AwaitExpression') return node.argument;
  return node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? node.callee.object : undefined;
}
