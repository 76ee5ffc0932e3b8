/** Finds the assertions in an error handler that any error satisfies, a failed assertion too. */

import { dottedName, isFunction, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { asksPresence, type Assertion, assertionAt, classAskedBy } from './assertions.ts';
import { lastNameOf } from './checks.ts';
import type { Module } from './module.ts';

export function holdsForAnyError(module: Module, assertion: Assertion): boolean {
  const instance = classAskedBy(assertion);
  const [subject] = instance ? [instance.subject] : assertion.operands.map(unwrapped);
  const binding = subject?.type === 'Identifier' ? module.bindingOf(subject.name, subject) : undefined;
  const handler = binding?.kind === 'parameter' ? binding.owner : undefined;
  const guarded = handler && codeGuardedBy(handler, subject!);
  if (!guarded || compiledNodes(handler).some(({ type }) => type === 'AssignmentExpression')) return false;
  // Around the code alone, the point may be that it throws nothing but errors.
  if (instance) return instance.name === 'Error' && compiledNodes(guarded).some((node) => assertionAt(module, node));
  return asksPresence(assertion);
}

/** If the name stands for what a handler has caught. */
function codeGuardedBy(handler: Node, name: Node): Node | undefined {
  const error = handler.type === 'CatchClause' ? handler.param : isFunction(handler) ? handler.params[0] : undefined;
  if (!error || dottedName(error) !== dottedName(name)) return undefined;
  const holder = handler.parent!;
  if (holder.type === 'TryStatement') return holder.block;
  return holder.type === 'CallExpression' && lastNameOf(holder.callee) === '.catch' ? holder.callee : undefined;
}
