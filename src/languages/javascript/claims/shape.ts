/** What a JavaScript or TypeScript module defines and exports, as ES module or as CommonJS. */

import type { Source } from '../../../core/source.ts';
import type { Shape, Slot, Thing, Value } from '../../claims/shape.ts';
import { dottedName, isFunction, keyName, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { type Tree, treeOf } from '../syntax/tree.ts';
import { additionsIn } from './additions.ts';
import { nameOfKey, slotOf, valueOf, WHOLE } from './values.ts';

export function shapeOf(source: Source): Shape {
  const tree = treeOf(source);
  // What a component exports is its compiler's affair.
  const statements: Node[] = tree.component ? [] : tree.program.body;
  const locals = statements.flatMap((statement) => declaredBy(tree, statement));
  const exports: Thing = {
    kind: 'object',
    slots: statements.flatMap((statement) => exportedBy(tree, statement)),
    spreads: statements.flatMap((statement) => {
      const isStar =
        statement.type === 'ExportAllDeclaration' && !statement.exported && statement.exportKind !== 'type';
      return isStar ? [slotOf(tree, '', moduleOf(statement.source), statement)] : [];
    }),
  };
  return { locals, exports, whole: locals.some(({ name }) => name === WHOLE) ? local(WHOLE) : undefined };
}

function declaredBy(tree: Tree, node: Node | null | undefined): Slot[] {
  if (!node || ('declare' in node && node.declare)) return [];
  switch (node.type) {
    case 'ImportDeclaration':
      return node.importKind === 'type'
        ? []
        : node.specifiers.map((specifier) => imported(specifier, moduleOf(node.source)));
    case 'TSImportEqualsDeclaration': {
      const { moduleReference: from } = node;
      return from.type === 'TSExternalModuleReference'
        ? [{ name: node.id.name, value: moduleOf(from.expression) }]
        : [];
    }
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return node.declaration?.type.endsWith('Declaration') ? declaredBy(tree, node.declaration) : [];
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return node.id ? [{ name: node.id.name, value: valueOf(tree, node) }] : [];
    case 'VariableDeclaration':
      return node.declarations.flatMap((declarator) => declared(tree, declarator));
    case 'TSModuleDeclaration':
      return namespaceOf(tree, node);
    case 'TSExportAssignment':
      return [slotOf(tree, WHOLE, valueOf(tree, node.expression), node)];
    case 'ExpressionStatement': {
      // An old module is wrapped in a function that is called at once.
      const call = unwrapped(node.expression);
      const callee = call.type === 'CallExpression' ? unwrapped(call.callee) : undefined;
      const inner = isFunction(callee) ? declaredBy(tree, callee.body) : [];
      return inner.some(({ name }) => name === WHOLE) ? inner : additionsIn(tree, node.expression);
    }
    case 'BlockStatement':
      return node.body.flatMap((inner) => declaredBy(tree, inner));
    case 'IfStatement':
      return [node.consequent, node.alternate].flatMap((inner) => declaredBy(tree, inner));
    case 'TryStatement':
      return [node.block, node.handler?.body].flatMap((inner) => declaredBy(tree, inner));
    default:
      return [];
  }
}

function imported(specifier: NodeOf<'ImportDeclaration'>['specifiers'][number], of: Value): Slot {
  const { name } = specifier.local;
  if (specifier.type === 'ImportNamespaceSpecifier') return { name, value: of };
  if (specifier.type === 'ImportDefaultSpecifier') return { name, value: { kind: 'member', of, name: 'default' } };
  return specifier.importKind === 'type'
    ? { name }
    : { name, value: { kind: 'member', of, name: keyName(specifier.imported) } };
}

function declared(tree: Tree, declarator: NodeOf<'VariableDeclarator'>): Slot[] {
  const { id, init } = declarator;
  if (id.type !== 'Identifier') return destructured(tree, id, valueOf(tree, init));
  const own = { name: id.name, value: valueOf(tree, init, { name: id.name, holder: declarator }) };
  if (!init) return [own];
  // In `const app = (module.exports = {})`, what is added to `app` is exported.
  const node = unwrapped(init);
  const isWhole = /^(?:module\.)?exports$/.test(
    dottedName(node.type === 'AssignmentExpression' ? node.left : node) ?? '',
  );
  return [own, ...(isWhole ? [{ name: WHOLE, value: local(id.name) }] : additionsIn(tree, init))];
}

function destructured(tree: Tree, pattern: Node, value: Value | undefined): Slot[] {
  if (pattern.type === 'Identifier') return [{ name: pattern.name, value }];
  if (pattern.type === 'AssignmentPattern') return destructured(tree, pattern.left, value);
  return (pattern.type === 'ObjectPattern' ? pattern.properties : []).flatMap((entry) => {
    if (entry.type !== 'Property') return [];
    const name = nameOfKey(tree, entry.key, entry.computed);
    return destructured(tree, entry.value, value && { kind: 'member', of: value, name });
  });
}

function namespaceOf(tree: Tree, { id, body }: NodeOf<'TSModuleDeclaration'>): Slot[] {
  if (id.type !== 'Identifier' || body?.type !== 'TSModuleBlock') return [];
  const slots = body.body.flatMap((statement) =>
    statement.type === 'ExportNamedDeclaration' ? declaredBy(tree, statement) : [],
  );
  return [{ name: id.name, value: { kind: 'object', name: id.name, slots } }];
}

function exportedBy(tree: Tree, node: Node): Slot[] {
  if (node.type === 'ExportDefaultDeclaration') {
    const [own] = declaredBy(tree, node);
    if (own) return [{ name: 'default', value: local(own.name) }];
    return [slotOf(tree, 'default', valueOf(tree, node.declaration, { holder: node }), node)];
  }
  if (node.type === 'ExportAllDeclaration' && node.exported && node.exportKind !== 'type') {
    return [slotOf(tree, keyName(node.exported), moduleOf(node.source), node)];
  }
  if (node.type !== 'ExportNamedDeclaration' || node.exportKind === 'type') return [];
  const listed = node.specifiers
    .filter(({ exportKind }) => exportKind !== 'type')
    .map((specifier) => {
      const name = keyName(specifier.local);
      const value: Value = node.source ? { kind: 'member', of: moduleOf(node.source), name } : local(name);
      return slotOf(tree, keyName(specifier.exported), value, specifier);
    });
  const own = declaredBy(tree, node).map(({ name, value }) => ({
    ...slotOf(tree, name, value, node),
    value: local(name),
  }));
  return [...listed, ...own];
}

function local(name: string): Value {
  return { kind: 'local', name };
}

function moduleOf({ value }: { value: string }): Value {
  return { kind: 'module', specifier: value };
}
