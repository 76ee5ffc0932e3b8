/** What an operator is, and the kinds of change that several of them make. */

import type { Span } from '../../../core/source.ts';
import { needsBracketsBeside, wouldGlue } from '../syntax/fit.ts';
import type { Shape } from '../syntax/fit.ts';
import { nextToken } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';

export interface Change {
  node: Node;
  /** What takes the node's place, before any brackets that the place needs. */
  text: string;
  shape: Shape;
  /** The text that really changes, which decides the lines that the mutant belongs to. */
  focus: Span;
}

export interface Operator {
  name: string;
  visit: { [Type in Node['type']]?: (node: NodeOf<Type>, tree: Tree) => Change[] };
}

/** What fills a string or an array that was empty. */
export const FILLER = 'testbite';

/** Puts a literal or a name in the node's place. */
export function replaced(node: Node, text: string): Change {
  return { node, text, shape: { type: 'Literal' }, focus: node };
}

/** Belongs to its first line only, so that a changed line does not bring in all that encloses it. */
export function emptied(node: Node, text: string): Change {
  return { node, text, shape: node, focus: { start: node.start, end: node.start + 1 } };
}

/** Leaves only the operand of a prefix operator. */
export function withoutPrefix(tree: Tree, node: NodeOf<'UnaryExpression' | 'AwaitExpression'>): Change {
  const focus = { start: node.start, end: node.start + 1 };
  return { node, text: textOf(tree, node.argument), shape: node.argument, focus };
}

/** Puts `token` in place of the part of the node at `focus`. */
export function withToken(tree: Tree, node: Node, focus: Span, token: string): Change {
  const rest = tree.text.slice(focus.end, node.end);
  const gap = wouldGlue(token, rest) ? ' ' : '';
  return { node, text: tree.text.slice(node.start, focus.start) + token + gap + rest, shape: node, focus };
}

type Infix = NodeOf<'BinaryExpression' | 'LogicalExpression' | 'AssignmentExpression'>;

export function withOperator(tree: Tree, node: Infix, operator: string): Change {
  const { left, right, type } = node;
  const start = nextToken(tree.text, left.end);
  const focus = { start, end: start + node.operator.length };
  const operand = (child: Node, side: 'left' | 'right'): string =>
    type !== 'AssignmentExpression' && needsBracketsBeside(operator, child, side)
      ? `(${textOf(tree, child)})`
      : textOf(tree, child);
  const before = operand(left, 'left') + tree.text.slice(left.end, start);
  const after = tree.text.slice(focus.end, right.start) + operand(right, 'right');
  const text = before + operator + (wouldGlue(operator, after) ? ' ' : '') + after;
  return { node, text, shape: { type, operator }, focus };
}
