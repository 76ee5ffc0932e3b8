/** Ignores removing `Object.setPrototypeOf(this, Own.prototype)` from the constructor of an error class. */

import { functionAround } from '../syntax/locals.ts';
import { callIn, dottedName } from '../syntax/nodes.ts';
import { noiseFilter } from './filter.ts';

export const prototypeRepair = noiseFilter('prototype-repair', 'CallExpression', (node, tree) => {
  const call = node.type === 'ExpressionStatement' ? callIn(node.expression) : undefined;
  const [target, prototype] = call?.arguments ?? [];
  if (target?.type !== 'ThisExpression' || !prototype || dottedName(call!.callee) !== 'Object.setPrototypeOf')
    return false;
  const method = functionAround(tree, node)?.parent;
  if (method?.type !== 'MethodDefinition' || method.kind !== 'constructor') return false;
  const owner = method.parent!.parent!;
  if ((owner.type !== 'ClassDeclaration' && owner.type !== 'ClassExpression') || !owner.superClass) return false;
  const isError = (dottedName(owner.superClass) ?? '').endsWith('Error');
  return isError && ['new.target.prototype', `${owner.id?.name}.prototype`].includes(dottedName(prototype) ?? '');
});
