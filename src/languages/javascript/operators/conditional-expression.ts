/** A condition becomes `true` or `false`, and a `case` loses its statements. */

import { bracketed, nextToken, unbracketed } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { spliced } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { emptied, replaced } from './operator.ts';
import type { Change, Operator } from './operator.ts';

const BOOLEAN_OPERATORS = new Set(['<', '<=', '>', '>=', '==', '!=', '===', '!==', '&&', '||']);

function forced(test: Node, ...values: boolean[]): Change[] {
  return values.map((value) => replaced(unbracketed(test), String(value)));
}

function condition(node: NodeOf<'BinaryExpression' | 'LogicalExpression'>): Change[] {
  if (!BOOLEAN_OPERATORS.has(node.operator)) return [];
  const whole = bracketed(node);
  const holder = whole.parent!;
  if (holder.type !== 'SwitchCase' && 'test' in holder && holder.test === whole) return [];
  // The other value would decide the whole `&&` or `||`, which has that mutant already.
  if (holder.type === 'LogicalExpression' && holder.operator !== '??') return forced(node, holder.operator === '&&');
  return forced(node, true, false);
}

function neverEntered(loop: NodeOf<'ForStatement'>, tree: Tree): Change {
  const afterInit = loop.init?.end ?? nextToken(tree.text, loop.start + 'for'.length) + 1;
  const test = nextToken(tree.text, afterInit) + 1;
  return emptied(loop, spliced(tree, loop, { start: test, end: test }, ' false'));
}

function withoutStatements(node: NodeOf<'SwitchCase'>, tree: Tree): Change {
  const colon = nextToken(tree.text, node.test?.end ?? node.start + 'default'.length);
  return emptied(node, tree.text.slice(node.start, colon + 1));
}

export const conditionalExpression: Operator = {
  name: 'ConditionalExpression',
  visit: {
    IfStatement: (node) => forced(node.test, true, false),
    ConditionalExpression: (node) => forced(node.test, true, false),
    WhileStatement: (node) => forced(node.test, false),
    DoWhileStatement: (node) => forced(node.test, false),
    ForStatement: (node, tree) => (node.test ? forced(node.test, false) : [neverEntered(node, tree)]),
    SwitchCase: (node, tree) => (node.consequent.length > 0 ? [withoutStatements(node, tree)] : []),
    BinaryExpression: condition,
    LogicalExpression: condition,
  },
};
