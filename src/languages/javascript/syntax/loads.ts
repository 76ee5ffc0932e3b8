/** Reads the code that loads a module: `import … from 'a'`, `require('a')` and `import('a')`. */

import type { Import } from '../../../core/witness.ts';
import { isString, keyName, unwrapped } from './nodes.ts';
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

/** Less its types. */
export function importsIn({ specifiers, source, importKind }: NodeOf<'ImportDeclaration'>): Import[] {
  return specifiers.flatMap((one) => {
    if (importKind === 'type' || ('importKind' in one && one.importKind === 'type')) return [];
    const whole = one.type === 'ImportDefaultSpecifier' ? 'default' : '*';
    return { from: source.value, name: 'imported' in one ? keyName(one.imported) : whole, local: one.local.name };
  });
}

/** What a declaration takes from `require('a')`, `require('a').name` or `await import('a')`. */
export function importsBy(pattern: Node, init: Node): Import[] | undefined {
  const whole = unwrapped(init);
  const isMember = whole.type === 'MemberExpression' && !whole.computed;
  const load = isMember ? unwrapped(whole.object) : whole;
  const from = load.type === 'ImportExpression' ? undefined : loadedBy(load);
  if (from === undefined) return undefined;
  const named = (name: string, local: Node): Import[] =>
    local.type === 'Identifier'
      ? [{ from, name, local: local.name, ...(load.type !== 'AwaitExpression' && { isRequired: true }) }]
      : [];
  if (pattern.type !== 'ObjectPattern') return named(isMember ? keyName(whole.property) : '*', pattern);
  return pattern.properties.flatMap((part) =>
    part.type === 'Property' && !part.computed && !isMember ? named(keyName(part.key), part.value) : [],
  );
}
