/** What is certain about a function's own variables. Names are not resolved: one that is declared twice is given up. */

import { append } from '../lists.ts';
import { contains, isFunction, isUndefined, nearest, wrapped } from './nodes.ts';
import type { FunctionNode } from './nodes.ts';
import type { Node } from './parser.ts';
import { declaredNames } from './scopes.ts';
import { compiledNodes, perTree } from './tree.ts';
import type { Tree } from './tree.ts';

const functionSearch = perTree(() => nearest((node) => (isFunction(node.parent) ? node.parent : undefined)));

export function functionAround(tree: Tree, node: Node): FunctionNode | undefined {
  return functionSearch(tree)(node);
}

const knownMentions = new WeakMap<Node, Map<string, Node[]>>();

/** Inner functions included. `undefined` where `eval`, `with` or `arguments` could reach a variable unnamed. */
export function mentionsIn(owner: FunctionNode, name: string): Node[] | undefined {
  let byName = knownMentions.get(owner);
  if (!byName) {
    byName = new Map();
    knownMentions.set(owner, byName);
    for (const node of compiledNodes(owner)) {
      if (node.type === 'Identifier' || node.type === 'JSXIdentifier') append(byName, node.name, node);
      else if (node.type === 'WithStatement') append(byName, 'with', node);
    }
  }
  return byName.has('eval') || byName.has('with') || byName.has('arguments') ? undefined : (byName.get(name) ?? []);
}

/** Whether the mention declares or assigns its name. */
export function binds(mention: Node): boolean {
  const whole = wrapped(mention);
  const holder = whole.parent!;
  switch (holder.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return holder.left === whole;
    case 'Property':
      return holder.value === whole && holder.parent!.type === 'ObjectPattern';
    case 'UpdateExpression':
    case 'ArrayPattern':
    case 'RestElement':
    case 'TSParameterProperty':
    case 'CatchClause':
      return true;
    default:
      return isFunction(holder) ? holder.body !== whole : 'id' in holder && holder.id === whole;
  }
}

/** Whether the node names a variable of its function that has its one and only value by now, so reading it does nothing. */
export function isSettledLocal(tree: Tree, node: Node): boolean {
  if (node.type !== 'Identifier') return false;
  const owner = functionAround(tree, node);
  if (!owner?.body || !contains(owner.body, node)) return false;
  const [binding, ...others] = mentionsIn(owner, node.name)?.filter(binds) ?? [];
  if (!binding || others.length > 0) return false;
  if (owner.params.some((param) => declaredNames(param).includes(node.name))) return true;
  let declaration = binding;
  while (declaration !== owner && declaration.type !== 'VariableDeclaration') declaration = declaration.parent!;
  const block = declaration.parent!;
  return (
    block.type === 'BlockStatement' &&
    declaration.type === 'VariableDeclaration' &&
    declaredNames(declaration).includes(node.name) &&
    declaration.end <= node.start &&
    contains(block, node)
  );
}

const bindsUndefined = perTree((tree) =>
  tree.byType.get('Identifier')?.some((name) => isUndefined(name) && binds(name)),
);

/** Whether `return undefined` here is the same as running off the end. An async generator would await the value. */
export function returnsNothingBy(tree: Tree, value: Node): boolean {
  const owner = functionAround(tree, value);
  return !(owner?.async && owner.generator) && !bindsUndefined(tree);
}
