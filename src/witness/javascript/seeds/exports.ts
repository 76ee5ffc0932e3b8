/** What a module exports itself, as an ES module or as CommonJS. */

import { dottedName, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';

/** By the name that each is exported under. CommonJS's whole export is `default`. */
export function exportsOf({ program }: { program: NodeOf<'Program'> }): Map<string, Node> {
  const locals = new Map<string, Node>();
  const exported = new Map<string, Node>();
  for (const statement of program.body) {
    const isExport = statement.type === 'ExportNamedDeclaration';
    for (const [name, node] of declaredIn(isExport ? statement.declaration : statement)) {
      locals.set(name, node);
      if (isExport) exported.set(name, node);
    }
    if (isExport && !statement.source)
      for (const one of statement.specifiers) exported.set(keyName(one.exported), one.local);
    if (statement.type === 'ExportDefaultDeclaration') exported.set('default', statement.declaration);
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') continue;
    const { left, right } = statement.expression;
    const [whole, name] = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(dottedName(left) ?? '') ?? [];
    if (whole && (name || right.type !== 'ObjectExpression')) exported.set(name ?? 'default', right);
    else if (whole)
      for (const part of (right as NodeOf<'ObjectExpression'>).properties)
        if (part.type === 'Property') exported.set(keyName(part.key), part.value);
  }
  return new Map(
    [...exported].map(([name, node]) => [name, (node.type === 'Identifier' && locals.get(node.name)) || node]),
  );
}

function declaredIn(node: Node | null): [string, Node][] {
  if (node?.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id, init }): [string, Node][] =>
      id.type === 'Identifier' && init ? [[id.name, unwrapped(init)]] : [],
    );
  }
  const isNamed =
    node?.type === 'FunctionDeclaration' || node?.type === 'ClassDeclaration' || node?.type === 'TSEnumDeclaration';
  return isNamed && node.id ? [[node.id.name, node]] : [];
}
