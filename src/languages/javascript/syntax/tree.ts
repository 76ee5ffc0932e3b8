/** A parsed source file, reduced to the code that runs. */

import { LineIndex } from '../../../core/source.ts';
import type { Source, Span } from '../../../core/source.ts';
import { dottedName, lacksSemicolon, nextToken } from './nodes.ts';
import { descendants, parseSource } from './parser.ts';
import type { Node, Parsed } from './parser.ts';

export interface Tree extends Source, Parsed {
  /** Parents first. Without types, ambient code, imports, in-source tests, and names that are not variables. */
  nodes: Node[];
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
  return (tree) => {
    if (!values.has(tree)) values.set(tree, compute(tree));
    return values.get(tree)!;
  };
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
  const nodes = descendants(parsed.program, (node, key, parent) => isCode(node, key, parent) && !isInSourceTest(node));
  const openEnds = new Set<number>();
  for (const node of nodes) if (lacksSemicolon(text, node)) openEnds.add(node.end);
  const afterOpenEnds = new Set([...openEnds].map((end) => nextToken(text, end)));
  return { file, text, ...parsed, nodes, lines: new LineIndex(text), openEnds, afterOpenEnds };
}

function isCode(node: Node, key: string, parent: Node): boolean {
  if (key === 'key' || key === 'property') return 'computed' in parent && parent.computed;
  if (NOT_CODE_KEYS.has(key)) return parent.type === 'JSXOpeningElement' && key === 'attributes';
  if (key === 'id' && parent.type === 'TSEnumMember') return false;
  const { type } = node;
  if (type === 'ExportNamedDeclaration') return !node.source;
  return !NOT_CODE_TYPES.has(type) && !('declare' in node && node.declare);
}

function isInSourceTest(node: Node): boolean {
  if (node.type !== 'IfStatement') return false;
  const { test } = node;
  const first = test.type === 'LogicalExpression' && test.operator === '&&' ? test.left : test;
  return dottedName(first) === 'import.meta.vitest';
}
