/** Reads what a statement of a test imports. */

import type { Import } from '../../../core/witness.ts';
import { isString, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';

/** Less its types. */
export function importsIn({ specifiers, source, importKind }: NodeOf<'ImportDeclaration'>): Import[] {
  return specifiers.flatMap((one) => {
    if (importKind === 'type' || ('importKind' in one && one.importKind === 'type')) return [];
    const whole = one.type === 'ImportDefaultSpecifier' ? 'default' : '*';
    return { from: source.value, name: 'imported' in one ? keyName(one.imported) : whole, local: one.local.name };
  });
}

/** For `require('…')`, `require('…').name` and `await import('…')`. */
export function importsBy(pattern: Node, init: Node): Import[] | undefined {
  const whole = unwrapped(init);
  const member = whole.type === 'MemberExpression' && !whole.computed ? keyName(whole.property) : undefined;
  const node = member ? unwrapped((whole as NodeOf<'MemberExpression'>).object) : whole;
  const isRequired =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  const dynamic =
    node.type === 'AwaitExpression' && node.argument.type === 'ImportExpression' ? node.argument.source : undefined;
  const source = isRequired ? node.arguments[0] : dynamic;
  if (!isString(source)) return undefined;
  const named = (name: string, local: Node): Import[] =>
    local.type === 'Identifier'
      ? [{ from: source.value, name, local: local.name, ...(isRequired && { isRequired }) }]
      : [];
  if (pattern.type !== 'ObjectPattern') return named(member ?? '*', pattern);
  return pattern.properties.flatMap((part) =>
    part.type === 'Property' && !member ? named(keyName(part.key), part.value) : [],
  );
}
