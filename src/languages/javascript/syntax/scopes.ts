/** Which names a piece of code declares, and where they hold. */

import { isFunction, isFunctionBody, nearest } from './nodes.ts';
import type { Node } from './parser.ts';

/** The function body, static block, namespace or file to which a `var` at this node belongs. */
export function scopeOf(node: Node): Node {
  let scope = node.parent ?? node;
  while (scope.parent && !isFunctionBody(scope) && scope.type !== 'StaticBlock' && scope.type !== 'TSModuleBlock') {
    scope = scope.parent;
  }
  return scope;
}

export function declaredNames(node: Node | null): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => declaredNames(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
    case 'TSModuleDeclaration':
      return declaredNames(node.id);
    case 'ImportDeclaration':
      return node.specifiers.map(({ local }) => local.name);
    case 'ExportNamedDeclaration':
      return declaredNames(node.declaration);
    case 'ObjectPattern':
      return node.properties.flatMap((part) => declaredNames(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return node.elements.flatMap(declaredNames);
    case 'AssignmentPattern':
      return declaredNames(node.left);
    case 'RestElement':
      return declaredNames(node.argument);
    case 'TSParameterProperty':
      return declaredNames(node.parameter);
    default:
      return [];
  }
}

/** Makes a test of whether one of `names`, written at a node, means something that `nodes` declare below `outside`. */
export function shadowsIn(
  nodes: Node[],
  names: { has(name: string): boolean },
  outside?: Node,
): (at: Node, name: string) => boolean {
  const scopes = new Map<string, Set<Node>>();
  const declare = (declared: string[], scope: () => Node): void => {
    for (const name of declared) if (names.has(name)) scopes.set(name, (scopes.get(name) ?? new Set()).add(scope()));
  };
  for (const node of nodes) {
    if (isFunction(node)) declare(node.params.flatMap(declaredNames), () => node);
    switch (node.type) {
      case 'VariableDeclaration':
        declare(declaredNames(node), () => (node.kind === 'var' ? scopeOf(node) : blockOf(node)));
        break;
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration':
        declare(declaredNames(node), () => blockOf(node));
        break;
      case 'FunctionExpression':
      case 'ClassExpression':
        declare(declaredNames(node.id), () => node);
        break;
      case 'CatchClause':
        declare(declaredNames(node.param), () => node);
        break;
      case 'TSEnumMember':
        declare(declaredNames(node.id), () => node.parent!);
        break;
      default:
    }
  }
  if (outside) for (const own of scopes.values()) own.delete(outside);
  const searches = new Map([...scopes].map(([name, own]) => [name, nearest((node) => own.has(node) || undefined)]));
  return (at, name) => searches.get(name)?.(at) ?? false;
}

function blockOf(declaration: Node): Node {
  const holder = declaration.parent!;
  return holder.type === 'SwitchCase' || holder.type.startsWith('Export') ? holder.parent! : holder;
}
