/** The edits that the operators make to a file, before any filter. */

import type { Edit } from '../../core/mutant.ts';
import { overlaps } from '../../core/source.ts';
import type { Lines, Span } from '../../core/source.ts';
import { compilerOf } from './components/index.ts';
import { append } from './lists.ts';
import { operators } from './operators/index.ts';
import type { Change } from './operators/operator.ts';
import { fit } from './syntax/fit.ts';
import type { Shape } from './syntax/fit.ts';
import { bySpan, dottedName, nearest, wrapped } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { nodesIn, perSection, sectionOf, sectionsOf } from './syntax/sections.ts';
import { nodesAt, perTree, textOf } from './syntax/tree.ts';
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
    append(VISITS, type, { operator: name, visit: Reflect.get(visit, type) });
  }
}

const isInModulePath = perTree(() => nearest((node) => isModulePath(node) || undefined));

export const candidatesIn = perSection((tree, section): Map<Node, Candidate[]> => {
  const isLeftAlone = isInModulePath(tree);
  const compiler = compilerOf(tree);
  const byNode = new Map<Node, Candidate[]>();
  for (const visited of nodesIn(tree, section)) {
    for (const { operator, visit } of VISITS.get(visited.type) ?? []) {
      for (const { node, text, shape, focus } of visit(visited, tree)) {
        if (text === textOf(tree, node) || isLeftAlone(node) || changesWhatIsDeleted(node, shape)) continue;
        if (compiler?.refuses(node, text) || (tree.component && text.includes('</script'))) continue;
        const replacement = fit(tree, node, text, shape);
        if (byNode.get(node)?.some((sibling) => sibling.replacement === replacement)) continue;
        append(byNode, node, { operator, span: { start: node.start, end: node.end }, replacement, node, focus });
      }
    }
  }
  return byNode;
});

/** In source order, outer ones first. */
export function candidatesOn(tree: Tree, lines: Lines): Candidate[] {
  const touches = (span: Span): boolean => overlaps(lines, tree.lines.lines(span));
  return [...sectionsOf(tree).values()]
    .filter(({ name, roots }) => name === '' || roots.some(touches))
    .flatMap((section) => [...candidatesIn(tree, section).values()].flat())
    .filter(({ focus }) => touches(focus))
    .toSorted((a, b) => bySpan(a.span, b.span));
}

export function candidatesAt(tree: Tree, span: Span): Candidate[] {
  return nodesAt(tree, span).flatMap((node) => candidatesIn(tree, sectionOf(tree, node)).get(node) ?? []);
}

/** `delete a.trim()` parses, but `delete a` and `delete this.#a` do not. */
function changesWhatIsDeleted(node: Node, shape: Shape): boolean {
  const holder = wrapped(node.parent?.type === 'ChainExpression' ? node.parent : node).parent!;
  return holder.type === 'UnaryExpression' && holder.operator === 'delete' && shape.type !== node.type;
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
