/** Small readings of a test's syntax, for its translation. */

import { isFunction } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../../languages/javascript/syntax/scopes.ts';
import type { Scope } from './scope.ts';

const GLOBAL_TYPES = /^(?:const|Record|Partial|Required|Readonly\w*|Array|Promise|Map|Set|Date|RegExp|Error)$/;

/** Nothing where it names a type that the call would have to import. */
export function typeText(node: Node, scope: Scope): string | undefined {
  const isSelfContained = descendants(node).every((one) => {
    if (one.type !== 'TSTypeReference')
      return !/^TS(?:TypeQuery|ImportType|TypeParameter|TypePredicate)$/.test(one.type);
    return one.typeName.type === 'Identifier' && GLOBAL_TYPES.test(one.typeName.name) && !scope.get(one.typeName.name);
  });
  const text = scope.text.slice(node.start, node.end);
  return isSelfContained && !/\n|\/[/*]/.test(text) ? text : undefined;
}

/** In source order, less the names of keys and labels. */
export function childrenOf(node: Node): Node[] {
  const isName = (key: string): boolean => key === 'label' || (key === 'key' && !('computed' in node && node.computed));
  return descendants(node, (_child, key, parent) => parent === node && !isName(key))
    .slice(1)
    .toSorted((a, b) => a.start - b.start);
}

export function namesDeclaredBy(node: Node): string[] {
  if (node.type === 'CatchClause') return declaredNames(node.param);
  if (isFunction(node)) return [...node.params, node.id].flatMap(declaredNames);
  return node.type === 'ClassExpression'
    ? declaredNames(node.id)
    : node.type.endsWith('Declaration')
      ? declaredNames(node)
      : [];
}

export function onOneLine(gap: string): string {
  return gap.replace(/\/\*[^]*?\*\/|\/\/.*/g, '').replace(/\s+/g, ' ');
}
