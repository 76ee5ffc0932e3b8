/** A block or `case` that only jumps to where control would go anyway, such as a last `default: break;`. */

import { returnsNothingBy } from '../syntax/locals.ts';
import { isFunction, isUndefined } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { equivalence } from './rule.ts';

const LOOP = /^(?:For|ForIn|ForOf|While|DoWhile)Statement$/;

export const idleJump = equivalence('idle-jump', ['BlockStatement', 'ConditionalExpression'], ({ node }, tree) =>
  isIdle(node, tree),
);

function isIdle(node: Node, tree: Tree): boolean {
  switch (node.type) {
    case 'BlockStatement':
      return node.body.every((statement) => isIdle(statement, tree));
    case 'SwitchCase':
      return node.consequent.every((statement) => isIdle(statement, tree));
    case 'BreakStatement':
      return !node.label && endsWith(node, ({ type }) => type === 'SwitchStatement');
    case 'ContinueStatement':
      return !node.label && endsWith(node, ({ type }) => LOOP.test(type));
    case 'ReturnStatement': {
      const { argument } = node;
      return (!argument || (isUndefined(argument) && returnsNothingBy(tree, argument))) && endsWith(node, isFunction);
    }
    default:
      return false;
  }
}

/** Whether nothing runs between the statement and the end of the nearest target around it. */
function endsWith(statement: Node, isTarget: (node: Node) => boolean): boolean {
  const holder = statement.parent!;
  if (holder.type === 'SwitchStatement' && holder.cases.at(-1) !== statement) return false;
  if (isTarget(holder)) return true;
  const isLast =
    holder.type === 'IfStatement' ||
    holder.type === 'SwitchStatement' ||
    (holder.type === 'BlockStatement' && holder.body.at(-1) === statement) ||
    (holder.type === 'SwitchCase' && holder.consequent.at(-1) === statement);
  return isLast && endsWith(holder, isTarget);
}
