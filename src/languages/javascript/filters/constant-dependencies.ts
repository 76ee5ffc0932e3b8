/** Ignores filling the empty list of a React hook's dependencies. Emptying a list is still mutated. */

import { asArgument } from './arguments.ts';
import { noiseFilter } from './filter.ts';

const HOOK = /^(?:React\.)?use(?:Effect|LayoutEffect|InsertionEffect|Memo|Callback|ImperativeHandle)$/;

export const constantDependencies = noiseFilter('constant-dependencies', 'ArrayDeclaration', (node) => {
  if (node.type !== 'ArrayExpression' || node.elements.length > 0) return false;
  const argument = asArgument(node);
  return argument !== undefined && argument.index > 0 && HOOK.test(argument.callee);
});
