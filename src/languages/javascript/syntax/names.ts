/** The names by which a reader knows functions: `parse`, `Cart.add`. */

import { dottedName, isFunction, keyName, wrapped } from './nodes.ts';
import type { Node } from './parser.ts';

/** `undefined` for anything but a function, and for a function with no name, such as a callback. */
export function functionName(node: Node): string | undefined {
  return isFunction(node) ? nameOf(node) : undefined;
}

function nameOf(node: Node): string | undefined {
  const own = 'id' in node && node.id?.type === 'Identifier' ? node.id.name : undefined;
  if (own !== undefined && node.type.endsWith('Declaration')) return own;
  const value = wrapped(node);
  const holder = value.parent!;
  switch (holder.type) {
    case 'VariableDeclarator':
      return dottedName(holder.id) ?? own;
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return dottedName(holder.left)?.replace('.prototype.', '.') ?? own;
    case 'ExportDefaultDeclaration':
      return own ?? 'default';
    case 'Property':
    case 'MethodDefinition':
    case 'PropertyDefinition':
    case 'AccessorProperty': {
      if (holder.value !== value) return own;
      const owner = nameOf(holder.type === 'Property' ? holder.parent! : holder.parent!.parent!);
      const key = holder.computed ? `[${dottedName(holder.key) ?? keyName(holder.key)}]` : keyName(holder.key);
      return owner === undefined ? key : `${owner}${holder.computed ? '' : '.'}${key}`;
    }
    default:
      return own;
  }
}
