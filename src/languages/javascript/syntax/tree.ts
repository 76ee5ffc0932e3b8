/** A parsed source file, reduced to the code that runs. */

import { once } from '../../../core/once.ts';
import { LineIndex, overlaps } from '../../../core/source.ts';
import type { Lines, Source, Span } from '../../../core/source.ts';
import { append } from '../lists.ts';
import { bySpan, dottedName, ENDS_IN_SEMICOLON, lacksSemicolon, nextToken } from './nodes.ts';
import { descendants, parseSource } from './parser.ts';
import type { Node, NodeOf, Parsed } from './parser.ts';

export interface Tree extends Source, Parsed {
  /** Parents first. Without types, ambient code, imports, in-source tests, and names that are not variables. */
  nodes: Node[];
  byType: Map<string, Node[]>;
  lines: LineIndex;
  /** Where a statement ends with no semicolon. */
  openEnds: Set<number>;
  /** Where the next token after such a statement starts. */
  afterOpenEnds: Set<number>;
}

const NOT_CODE_KEYS = new Set([
  'typeAnnotation',
  'typeParameters',
  'typeArguments',
  'superTypeArguments',
  'returnType',
  'implements',
  'attributes',
  'exported',
  'label',
]);

const NOT_CODE_TYPES = new Set([
  'ImportDeclaration',
  'ExportAllDeclaration',
  'TSImportEqualsDeclaration',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSEmptyBodyFunctionExpression',
  'TSIndexSignature',
  'TSAbstractMethodDefinition',
  'TSAbstractPropertyDefinition',
  'TSAbstractAccessorProperty',
  'TSNamespaceExportDeclaration',
]);

const trees = new WeakMap<Source, Tree>();

export function treeOf(source: Source): Tree {
  let tree = trees.get(source);
  if (tree?.text !== source.text || tree.file !== source.file) trees.set(source, (tree = build(source)));
  return tree;
}

/** Computes something once for each tree. */
export function perTree<Value>(compute: (tree: Tree) => Value): (tree: Tree) => Value {
  const values = new WeakMap<Tree, Value>();
  return (tree) => once(values, tree, () => compute(tree));
}

/** In source order, outer ones first. */
export function nodesOfType<Type extends Node['type']>(tree: Tree, ...types: Type[]): NodeOf<Type>[] {
  return types.flatMap((type) => (tree.byType.get(type) ?? []) as NodeOf<Type>[]).toSorted(bySpan);
}

const nodesByStart = perTree((tree) => {
  const byStart = new Map<number, Node[]>();
  for (const node of tree.nodes) append(byStart, node.start, node);
  return byStart;
});

/** Those with exactly this span, outer ones first. */
export function nodesAt(tree: Tree, { start, end }: Span): Node[] {
  return (
    nodesByStart(tree)
      .get(start)
      ?.filter((node) => node.end === end) ?? []
  );
}

/** Parents first. Holds at least the nodes on these lines. */
export function nodesTouching(tree: Tree, lines: Lines): Node[] {
  // Decorators may stand before `export`, outside the spans of the statement and its class.
  const touches = (node: Node): boolean =>
    /^Export|^ClassDeclaration$/.test(node.type) || overlaps(lines, tree.lines.lines(node));
  return descendants(tree.program, (node, key, parent) => runs(node, key, parent) && touches(node));
}

export function textOf(tree: Tree, span: Span): string {
  return tree.text.slice(span.start, span.end);
}

/** The text of `outer`, with `text` in place of `inner`. */
export function spliced(tree: Tree, outer: Span, inner: Span, text: string): string {
  return tree.text.slice(outer.start, inner.start) + text + tree.text.slice(inner.end, outer.end);
}

/** Like a tree's `nodes`, but with the in-source tests. */
export function compiledNodes(root: Node): Node[] {
  return descendants(root, isCode);
}

function build({ file, text }: Source): Tree {
  const parsed = parseSource({ file, text });
  const nodes = descendants(parsed.program, runs);
  const byType = new Map<string, Node[]>();
  for (const node of nodes) append(byType, node.type, node);
  const openEnds = new Set<number>();
  for (const type of ENDS_IN_SEMICOLON) {
    for (const node of byType.get(type) ?? []) if (lacksSemicolon(text, node)) openEnds.add(node.end);
  }
  // A script's closing tag is no `<` that could continue its last statement.
  for (const script of parsed.component?.scripts ?? []) {
    const last = parsed.program.body.findLast((statement) => statement.end <= script.end);
    if (last) openEnds.delete(last.end);
  }
  const afterOpenEnds = new Set([...openEnds].map((end) => nextToken(text, end)));
  return { file, text, ...parsed, nodes, byType, lines: new LineIndex(text), openEnds, afterOpenEnds };
}

/** Whether a child is among a tree's `nodes`, given that its parent is. */
export function runs(node: Node, key: string, parent: Node): boolean {
  return isCode(node, key, parent) && !isInSourceTest(node);
}

function isCode(node: Node, key: string, parent: Node): boolean {
  if (key === 'key' || key === 'property') return 'computed' in parent && parent.computed;
  if (NOT_CODE_KEYS.has(key)) return parent.type === 'JSXOpeningElement' && key === 'attributes';
  if (key === 'id' && parent.type === 'TSEnumMember') return false;
  const { type } = node;
  if (type === 'ExportNamedDeclaration') return !node.source;
  return !NOT_CODE_TYPES.has(type) && !('declare' in node && node.declare);
}

/** As Vitest has them: `if (import.meta.vitest) { … }`. */
export function isInSourceTest(node: Node): boolean {
  if (node.type !== 'IfStatement') return false;
  const { test } = node;
  const first = test.type === 'LogicalExpression' && test.operator === '&&' ? test.left : test;
  return dottedName(first) === 'import.meta.vitest';
}
