/** Tells when an edit changes what a name means outside the code that it replaces, which no switch can do. */

import { once } from '../../../core/once.ts';
import { append, firstIndexFrom } from '../lists.ts';
import { parseFragment } from '../syntax/fragment.ts';
import { contains, isFunction } from '../syntax/nodes.ts';
import { descendants } from '../syntax/parser.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { declaredNames, scopeOf } from '../syntax/scopes.ts';
import { perTree, textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';

const HOISTS = /\b(?:var|function)\b/;

/** Whether a switch between a statement or a `case` and its `copy` would change more than that code. */
export function changesScope(tree: Tree, anchor: Node, copy: string): boolean {
  const copied =
    anchor.type === 'SwitchCase' || !/\w/.test(copy) ? undefined : parseFragment(copy, anchor, tree.grammar);
  if (copied?.root.type.endsWith('Declaration')) return true;
  const before = new Set(HOISTS.test(textOf(tree, anchor)) ? hoistedNames(anchor) : []);
  const after = new Set(copied ? hoistedNames(copied.root) : []);
  if ([...after].some((name) => !before.has(name))) return true;
  if (anchor.type === 'SwitchCase' && sharesDeclarations(tree, anchor)) return true;
  const lost = [...before].filter((name) => !after.has(name));
  if (lost.length === 0) return false;
  const scope = scopeOf(anchor);
  return lost.some((name) => isUsedOutside(tree, name, anchor, scope) && !isDeclaredOutside(tree, name, anchor, scope));
}

/** All the cases of a `switch` are one block. */
function sharesDeclarations(tree: Tree, node: NodeOf<'SwitchCase'>): boolean {
  const statements = { start: node.consequent[0]!.start, end: node.end };
  return node.consequent
    .filter((statement) => statement.type !== 'VariableDeclaration' || statement.kind !== 'var')
    .flatMap(declaredNames)
    .some((name) => isUsedOutside(tree, name, statements, node.parent!));
}

function hoistedNames(root: Node): string[] {
  return hoistedDeclarations(root).flatMap(declaredNames);
}

/** Outside strict mode, a function declared in a block is hoisted like a `var`. */
function hoistedDeclarations(root: Node): Node[] {
  return descendants(root, (_child, _key, parent) => !isFunction(parent) && parent.type !== 'ClassBody').filter(
    (node) => node.type === 'FunctionDeclaration' || (node.type === 'VariableDeclaration' && node.kind === 'var'),
  );
}

/** The offsets at which each name is written, in order. */
const mentionsOf = perTree((tree) => {
  const mentions = new Map<string, number[]>();
  for (const node of tree.nodes) {
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') append(mentions, node.name, node.start);
  }
  for (const offsets of mentions.values()) offsets.sort((a, b) => a - b);
  return mentions;
});

/** `eval` can use any name. */
function isUsedOutside(tree: Tree, name: string, inner: Pick<Node, 'start' | 'end'>, scope: Node): boolean {
  return [name, 'eval'].some((word) => {
    const offsets = mentionsOf(tree).get(word) ?? [];
    return firstFrom(offsets, scope.start) < inner.start || firstFrom(offsets, inner.end) < scope.end;
  });
}

function firstFrom(offsets: number[], from: number): number {
  return offsets[firstIndexFrom(offsets, from)] ?? Infinity;
}

/** For each scope that was asked about, the `var` declarations and parameters of each name. */
const variablesOf = perTree(() => new Map<Node, Map<string, Node[]>>());

function isDeclaredOutside(tree: Tree, name: string, inner: Node, scope: Node): boolean {
  const declarations = once(variablesOf(tree), scope, () => variablesIn(scope)).get(name) ?? [];
  // A function in a block is a variable of that block in strict mode, whatever else has its name.
  return declarations.some((node) => contains(inner, node)) && declarations.some((node) => !contains(inner, node));
}

function variablesIn(scope: Node): Map<string, Node[]> {
  const variables = new Map<string, Node[]>();
  const params = isFunction(scope.parent) ? scope.parent.params : [];
  for (const node of [...params, ...hoistedDeclarations(scope)]) {
    if (node.type !== 'FunctionDeclaration') for (const name of declaredNames(node)) append(variables, name, node);
  }
  return variables;
}
