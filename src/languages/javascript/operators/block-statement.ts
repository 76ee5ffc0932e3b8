/** A block becomes `{}`. */

import { isFunction } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { emptied } from './operator.ts';
import type { Operator } from './operator.ts';

/** Compilers put parameter properties and fields after the `super()` call, and some refuse to go on without one. */
function mustCallSuper({ parent: constructor }: Node): boolean {
  if (!isFunction(constructor)) return false;
  const method = constructor.parent!;
  if (method.type !== 'MethodDefinition' || method.kind !== 'constructor') return false;
  const owner = method.parent!.parent!;
  if ((owner.type !== 'ClassDeclaration' && owner.type !== 'ClassExpression') || !owner.superClass) return false;
  return (
    constructor.params.some((param) => param.type === 'TSParameterProperty') ||
    owner.body.body.some((member) => member.type === 'PropertyDefinition' && member.value !== null)
  );
}

export const blockStatement: Operator = {
  name: 'BlockStatement',
  visit: { BlockStatement: (node) => (node.body.length === 0 || mustCallSuper(node) ? [] : [emptied(node, '{}')]) },
};
