/** Every edit that the operators make to a file, whatever the lines and filters. */

import type { Edit } from '../../core/mutant.ts';
import type { Span } from '../../core/source.ts';
import { operators } from './operators/index.ts';
import type { Change } from './operators/operator.ts';
import { fit } from './syntax/fit.ts';
import { dottedName, nearest } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { perTree, textOf } from './syntax/tree.ts';
import type { Tree } from './syntax/tree.ts';

export interface Candidate extends Edit {
  node: Node;
  /** The text that really changes. */
  focus: Span;
}

type Visit = (node: Node, tree: Tree) => Change[];

const VISITS = new Map<string, { operator: string; visit: Visit }[]>();
for (const { name, visit } of operators) {
  for (const type of Object.keys(visit)) {
    VISITS.set(type, [...(VISITS.get(type) ?? []), { operator: name, visit: Reflect.get(visit, type) }]);
  }
}

/** In source order, outer ones first. */
export const candidatesOf = perTree((tree): Candidate[] => {
  const isInModulePath = nearest((node) => isModulePath(node) || undefined);
  const byNode = new Map<Node, Candidate[]>();
  for (const visited of tree.nodes) {
    for (const { operator, visit } of VISITS.get(visited.type) ?? []) {
      for (const { node, text, shape, focus } of visit(visited, tree)) {
        if (text === textOf(tree, node) || isInModulePath(node)) continue;
        const replacement = fit(tree, node, text, shape);
        const siblings = byNode.get(node) ?? [];
        if (siblings.some((sibling) => sibling.replacement === replacement)) continue;
        siblings.push({ operator, span: { start: node.start, end: node.end }, replacement, node, focus });
        byNode.set(node, siblings);
      }
    }
  }
  return [...byNode.values()].flat().toSorted((a, b) => a.span.start - b.span.start || b.span.end - a.span.end);
});

const candidatesBySpan = perTree((tree) => groupBySpan(candidatesOf(tree), ({ span }) => span));

export function candidatesAt(tree: Tree, span: Span): Candidate[] {
  return candidatesBySpan(tree)(span);
}

/** Makes a look-up of items by their exact span. */
export function groupBySpan<Item>(items: Item[], spanOf: (item: Item) => Span): (span: Span) => Item[] {
  const keyOf = ({ start, end }: Span): string => `${start}-${end}`;
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(spanOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return (span) => groups.get(keyOf(span)) ?? [];
}

/** An argument of `import()`, `require()` or their like. */
export function isModulePath(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'ImportExpression') return true;
  if (parent?.type !== 'CallExpression' || parent.arguments[0] !== node) return false;
  const { callee } = parent;
  if (callee.type === 'Identifier') return callee.name === 'require';
  if (callee.type !== 'MemberExpression' || callee.object.type === 'CallExpression') return false;
  return /^(?:require|import\.meta)\.resolve$/.test(dottedName(callee) ?? '');
}
