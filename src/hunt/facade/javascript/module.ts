/** What a JavaScript or TypeScript file declares and exports, types included. */

import type { Source } from '../../../core/source.ts';
import { isFunction, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { textOf, treeOf } from '../../../languages/javascript/syntax/tree.ts';
import { isStub, type Module, WHOLE } from '../declaration.ts';
import { assign, takeExpression, targetOf } from './assignments.ts';
import { declarationsIn, typedefsIn } from './declarations.ts';
import { Draft } from './draft.ts';
import { keyText, pathOf } from './literals.ts';
import { withOverloads } from './members.ts';
import { bare, refOf } from './values.ts';

export function javaScriptModule(source: Source): Module {
  const draft = new Draft(treeOf(source));
  const { tree, module } = draft;
  // What a component exports is its compiler's affair.
  if (tree.component) return module;
  for (const statement of tree.program.body) take(draft, statement);
  typedefsIn(draft);
  if (isStub(source.file) && module.exports.length === 0) {
    module.exports = module.declarations.map(({ name }) => ({ name, to: { path: [name] } }));
  }
  return { ...module, declarations: withOverloads(module.declarations) };
}

function take(draft: Draft, node: Node | null | undefined): void {
  const { module } = draft;
  switch (node?.type) {
    case undefined:
      return;
    case 'ImportDeclaration':
      for (const one of node.specifiers) {
        const name = one.type === 'ImportSpecifier' ? keyName(one.imported) : 'default';
        const path = one.type === 'ImportNamespaceSpecifier' ? [] : [name];
        module.links.push({ name: one.local.name, to: { from: node.source.value, path } });
      }
      return;
    case 'TSImportEqualsDeclaration':
      if (node.moduleReference.type !== 'TSExternalModuleReference') return;
      return void module.links.push({
        name: node.id.name,
        to: { from: node.moduleReference.expression.value, path: [] },
      });
    case 'ExportAllDeclaration':
      if (node.exported) return draft.export(keyName(node.exported), { from: node.source.value, path: [] }, node);
      return void module.stars.push(node.source.value);
    case 'ExportNamedDeclaration':
      for (const one of node.specifiers) {
        draft.export(keyName(one.exported), { from: node.source?.value, path: [keyName(one.local)] }, one);
      }
      for (const name of declare(draft, node.declaration, node)) module.exports.push({ name, to: { path: [name] } });
      return;
    case 'ExportDefaultDeclaration': {
      const [name] = declare(draft, node.declaration, node);
      if (name === undefined) return draft.exportValue('default', node.declaration, node);
      return void module.exports.push({ name: 'default', to: { path: [name] } });
    }
    case 'TSExportAssignment':
      module.format = 'commonjs';
      return draft.exportValue(WHOLE, node.expression, node);
    case 'ExpressionStatement': {
      const wrapped = moduleInside(draft, node.expression);
      if (!wrapped) return takeExpression(draft, node.expression, node);
      take(draft, wrapped);
      const returned = returnedBy(wrapped);
      if (returned?.argument) assign(draft, [WHOLE], bare(returned.argument), returned);
      module.format = 'opaque';
      return;
    }
    case 'BlockStatement':
    case 'TSModuleBlock':
      for (const inner of node.body) take(draft, inner);
      return;
    case 'IfStatement':
      if (textOf(draft.tree, node.test).includes('import.meta.vitest')) return;
      for (const inner of [node.consequent, node.alternate]) take(draft, inner);
      return;
    case 'TryStatement':
      return take(draft, node.block);
    default:
      if (node?.type === 'TSModuleDeclaration' && node.id.type === 'Literal') take(draft, node.body);
      else declare(draft, node, node!);
  }
}

/** Gives the names that the statement binds. */
function declare(draft: Draft, node: Node | null | undefined, holder: Node): string[] {
  if (!node) return [];
  const linked = node.type === 'VariableDeclaration' ? node.declarations.flatMap((one) => link(draft, one)) : [];
  const made = declarationsIn(draft.tree, node, holder).filter(([{ name }]) => !linked.includes(name));
  for (const [declaration, code] of made) draft.add(declaration, code);
  const names = made.map(([{ name }]) => name).filter((name) => !name.includes('.') || name.startsWith('exports.'));
  return [...new Set([...linked, ...names])];
}

/** Takes a variable that only stands for something else, or that is exported where it is declared. */
function link(draft: Draft, declarator: NodeOf<'VariableDeclarator'>): string[] {
  const { id, init } = declarator;
  const compiled = classInside(declarator);
  if (compiled?.type === 'BlockStatement') {
    const [name] = pathOf(id)!;
    const isOwn = (one: Node): boolean =>
      one.type === 'ExpressionStatement' || (one.type === 'FunctionDeclaration' && one.id?.name === name);
    for (const statement of compiled.body.filter(isOwn)) take(draft, statement);
    if (draft.declares(name!)) return [name!];
  }
  const value = init && unwrapped(init);
  const target = targetOf(value?.type === 'AssignmentExpression' ? value.left : (value ?? undefined));
  if (id.type === 'Identifier' && target?.[0] === WHOLE) {
    draft.module.format = target.length === 1 ? 'opaque' : (draft.module.format ?? 'commonjs');
    draft.module.exports.push({ name: target[1] ?? WHOLE, to: { path: [id.name] } });
    return [];
  }
  const to = refOf(init);
  if (!to || (id.typeAnnotation && to.from === undefined)) return [];
  const entries = id.type === 'ObjectPattern' ? id.properties : [];
  const links = entries.flatMap((entry) =>
    entry.type === 'Property' && entry.value.type === 'Identifier'
      ? { name: entry.value.name, to: { ...to, path: [...to.path, keyText(entry) ?? ''] } }
      : [],
  );
  if (id.type === 'Identifier') links.push({ name: id.name, to });
  draft.module.links.push(...links);
  return links.map(({ name }) => name);
}

/** An old module is wrapped in a function that is called at once. */
function moduleInside({ tree }: Draft, expression: Node): Node | undefined {
  const outer = unwrapped(expression);
  const call = outer.type === 'UnaryExpression' ? unwrapped(outer.argument) : outer;
  if (call.type !== 'CallExpression') return undefined;
  const callee = unwrapped(call.callee);
  const own = callee.type === 'MemberExpression' ? unwrapped(callee.object) : callee;
  if (!isFunction(own)) return undefined;
  const factory = [own, ...call.arguments.map(unwrapped)].filter(isFunction).at(-1)!;
  return factory.body && /\bexports\b/.test(textOf(tree, call)) ? factory.body : undefined;
}

/** A compiler writes a class as `var A = (function () { function A() {} … return A; })()`. */
function classInside({ id, init }: NodeOf<'VariableDeclarator'>): Node | undefined {
  const call = init && unwrapped(init);
  const callee = call?.type === 'CallExpression' ? unwrapped(call.callee) : undefined;
  const body = isFunction(callee) ? callee.body : undefined;
  const returned = body && pathOf(returnedBy(body)?.argument)?.join('.');
  return id.type === 'Identifier' && returned === id.name ? body! : undefined;
}

function returnedBy(body: Node): NodeOf<'ReturnStatement'> | undefined {
  return (body.type === 'BlockStatement' ? body.body : []).find((one) => one.type === 'ReturnStatement');
}
