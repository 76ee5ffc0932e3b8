/** `return a` becomes `return undefined`. */

import { isUndefined, unbracketed, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { replaced } from './operator.ts';
import type { Operator } from './operator.ts';

/** A literal is either empty already or has a sharper mutant of its own. */
const LITERALS = new Set(['Literal', 'TemplateLiteral', 'ArrayExpression', 'ObjectExpression']);

function isWorthEmptying(value: Node): boolean {
  const isVoid = value.type === 'UnaryExpression' && value.operator === 'void';
  return !LITERALS.has(value.type) && !isUndefined(value) && !isVoid;
}

export const returnValue: Operator = {
  name: 'ReturnValue',
  visit: {
    ReturnStatement: ({ argument }) =>
      argument && isWorthEmptying(unwrapped(argument)) ? [replaced(unbracketed(argument), 'undefined')] : [],
  },
};
