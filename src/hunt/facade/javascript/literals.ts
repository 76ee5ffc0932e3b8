/** The only expressions that a façade spells out: short literals and names. */

import { isNumber, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';

export const WITHHELD = '…';
const LONGEST = 60;

export function shortLiteral(node: Node | null | undefined, longest = LONGEST): string | undefined {
  const text = literal(node);
  return text !== undefined && text.length <= longest ? text : undefined;
}

/** Flags are written as `1 << 2`. */
export function enumValue(node: Node | null): string | undefined {
  if (node?.type !== 'BinaryExpression' || node.operator !== '<<') return shortLiteral(node, 200);
  return isNumber(node.left) && isNumber(node.right) ? `${node.left.raw} << ${node.right.raw}` : undefined;
}

/** `a.b.c`, with no call and nothing computed. */
export function pathOf(expression: Node | null | undefined): string[] | undefined {
  const node = expression && unwrapped(expression);
  if (node?.type === 'Identifier') return [node.name];
  const isPlain = node?.type === 'MemberExpression' && (!node.computed || node.property.type === 'Literal');
  const [owner, key] =
    node?.type === 'TSQualifiedName' ? [node.left, node.right] : isPlain ? [node.object, node.property] : [];
  const path = owner && pathOf(owner);
  return path && [...path, keyName(key!)];
}

/** The key of a member as it is written. `undefined` when it takes code to compute. */
export function keyText({ key, computed }: { key: Node; computed: boolean }): string | undefined {
  if (key.type === 'Literal') return /^[A-Za-z_$#][\w$]*$/.test(keyName(key)) ? keyName(key) : literal(key);
  if (!computed) return keyName(key);
  // A symbol of the module's own is a way to keep a member private.
  const path = pathOf(key);
  return path?.length === 2 && /^[A-Z]/.test(path[0]!) ? `[${path.join('.')}]` : undefined;
}

function literal(expression: Node | null | undefined): string | undefined {
  const node = expression && unwrapped(expression);
  const list = (parts: (string | undefined)[]): string | undefined =>
    parts.includes(undefined) ? undefined : parts.join(', ');
  switch (node?.type) {
    case 'Literal':
      return 'regex' in node ? undefined : (node.raw ?? undefined);
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? JSON.stringify(node.quasis[0]!.value.cooked) : undefined;
    case 'UnaryExpression':
      return node.operator === '-' && node.argument.type === 'Literal' ? `-${node.argument.raw}` : undefined;
    case 'Identifier':
      return /^(?:undefined|NaN|Infinity)$/.test(node.name) ? node.name : undefined;
    case 'MemberExpression':
      // The member of an enum, or such as `Number.MAX_VALUE`.
      return /^[A-Z][a-z]\w*\.[A-Z]\w*$/.exec(pathOf(node)?.join('.') ?? '')?.[0];
    case 'ArrayExpression':
      return list(node.elements.map(literal))?.replace(/^[^]*$/, '[$&]');
    case 'ObjectExpression': {
      const entries = node.properties.map((entry) => {
        const [key, value] = entry.type === 'Property' ? [keyText(entry), literal(entry.value)] : [];
        return key === undefined || value === undefined || key.startsWith('_') ? undefined : `${key}: ${value}`;
      });
      return entries.length === 0 ? '{}' : list(entries)?.replace(/^[^]*$/, '{ $& }');
    }
    default:
      return undefined;
  }
}
