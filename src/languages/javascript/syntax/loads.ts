/** Reads the expressions that load a module: `require('a')` and `import('a')`. */

import { isString, unwrapped } from './nodes.ts';
import type { Node, NodeOf } from './parser.ts';

export function isRequire(
  node: Node | null | undefined,
): node is NodeOf<'CallExpression'> & { callee: { name: 'require' } } {
  return node?.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
}

/** The specifier of `require('a')`. */
export function requiredBy(node: Node | null | undefined): string | undefined {
  const specifier = isRequire(node) ? node.arguments[0] : undefined;
  return isString(specifier) ? specifier.value : undefined;
}

/** The specifier of `require('a')` or `import('a')`, through brackets, types and `await`. */
export function loadedBy(expression: Node | null): string | undefined {
  const node = expression && unwrapped(expression);
  if (node?.type === 'AwaitExpression') return loadedBy(node.argument);
  return node?.type === 'ImportExpression' && isString(node.source) ? node.source.value : requiredBy(node);
}
