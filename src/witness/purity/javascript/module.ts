/** Reads the top level of a JavaScript module: what its names and exports stand for, and what loading it does. */

import type { Span } from '../../../core/source.ts';
import { keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../../languages/javascript/syntax/scopes.ts';
import { runs, textOf, type Tree } from '../../../languages/javascript/syntax/tree.ts';
import { type Binding, ESCAPING, type Facts, SELF } from '../facts.ts';
import { Loading } from './loading.ts';
import { extended, keyOf, Mentions } from './mentions.ts';

const MAIN_GUARD = /^(?:require\.main ===? module|module ===? require\.main|import\.meta\.main)$/;
const MARKS_AS_MODULE = /^Object\.defineProperty\(exports, ['"]__esModule['"], \{ value: true \}\);?$/;

/** `isProjects` tells the project's modules from installed ones. */
export function factsOf(tree: Tree, mutated: Span[], isProjects: (specifier: string) => boolean): Facts {
  const facts = { bindings: [], exports: [], stars: [], imports: [], runs: [], gates: [] } as Required<Facts>;
  const mentions = new Mentions(tree.program);
  const loading = new Loading(facts, mentions);

  function valueOf(node: Node): Binding {
    loading.evaluate(node);
    const alias = mentions.of(node);
    return alias ? { alias } : { code: mentions.in(node) };
  }

  function runWhole(node: Node, names: string[]): void {
    loading.run(node);
    for (const name of names) facts.bindings.push([name, { code: mentions.in(node) }]);
  }

  function read(node: Node): void {
    if (('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type'))
      return;
    if (node.type === 'ImportDeclaration') readImport(node);
    else if (node.type === 'ExportNamedDeclaration') readExport(node);
    else if (node.type === 'ExportAllDeclaration') {
      const from = node.source.value;
      facts.imports.push(from);
      if (node.exported) facts.exports.push([keyName(node.exported), { alias: { from, path: [] } }]);
      else facts.stars.push(from);
    } else if (node.type === 'TSImportEqualsDeclaration') {
      if (node.moduleReference.type !== 'TSExternalModuleReference')
        facts.bindings.push([node.id.name, { code: ESCAPING }]);
      else bindImport(node.id.name, node.moduleReference.expression.value, []);
    } else if (runs(node, 'body', tree.program)) readCode(node);
  }

  function readCode(node: Node): void {
    if (node.type === 'VariableDeclaration') for (const declarator of node.declarations) declare(declarator);
    else if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') {
      facts.bindings.push([node.id!.name, valueOf(node)]);
    } else if (node.type === 'ExportDefaultDeclaration') {
      if (!runs(node.declaration, 'declaration', node)) return;
      const binding = valueOf(node.declaration);
      facts.exports.push(['default', binding]);
      if (node.declaration.type !== 'Identifier')
        for (const name of declaredNames(node.declaration)) facts.bindings.push([name, binding]);
    } else if (node.type === 'TSExportAssignment') exportAll(node.expression);
    else if (!assignsExport(node) && !isIdle(node)) runWhole(node, declaredNames(node));
  }

  function bindImport(local: string, from: string, path: string[]): void {
    facts.imports.push(from);
    facts.bindings.push([local, { alias: { from, path } }]);
  }

  function readImport({ source: { value: from }, specifiers }: NodeOf<'ImportDeclaration'>): void {
    facts.imports.push(from);
    // Such a package is imported for its effect.
    if (specifiers.length === 0 && !isProjects(from)) facts.runs.push(ESCAPING);
    for (const one of specifiers) {
      const name = one.type === 'ImportSpecifier' ? keyName(one.imported) : 'default';
      bindImport(one.local.name, from, one.type === 'ImportNamespaceSpecifier' ? [] : [name]);
    }
  }

  function readExport({ declaration, source, specifiers }: NodeOf<'ExportNamedDeclaration'>): void {
    if (declaration) read(declaration);
    if (source) facts.imports.push(source.value);
    for (const name of declaredNames(declaration)) facts.exports.push([name, { alias: { path: [name] } }]);
    for (const { exported, local, exportKind } of specifiers) {
      const alias = { from: source?.value, path: [keyName(local)] };
      if (exportKind !== 'type') facts.exports.push([keyName(exported), { alias }]);
    }
  }

  function declare(declarator: NodeOf<'VariableDeclarator'>): void {
    const { id, init } = declarator;
    if (id.type === 'Identifier') {
      facts.bindings.push([id.name, init ? valueOf(init) : { code: { mentions: [], escapes: false } }]);
      return;
    }
    const owner = init && mentions.of(init);
    const parts = id.type === 'ObjectPattern' ? id.properties : [];
    const picked = parts.flatMap((part) => {
      const key = keyOf(part);
      return key !== undefined && part.value?.type === 'Identifier' ? { key, local: part.value.name } : [];
    });
    const isPlain = picked.length > 0 && picked.length === parts.length && !mentions.in(id).escapes;
    if (!owner || !isPlain) return runWhole(declarator, declaredNames(id));
    for (const { key, local } of picked) {
      loading.read(extended(owner, key));
      facts.bindings.push([local, { alias: extended(owner, key) }]);
    }
  }

  function assignsExport(node: Node): boolean {
    const assignment = node.type === 'ExpressionStatement' ? node.expression : undefined;
    if (assignment?.type !== 'AssignmentExpression' || assignment.operator !== '=') return false;
    const { from, path: [name, ...deeper] = [] } = mentions.of(assignment.left) ?? {};
    if (from !== SELF || deeper.length > 0) return false;
    if (name === undefined) exportAll(assignment.right);
    else facts.exports.push([name, valueOf(assignment.right)]);
    return true;
  }

  function exportAll(value: Node): void {
    const node = unwrapped(value);
    const parts = node.type === 'ObjectExpression' ? node.properties : [node];
    const plain = parts.flatMap((part) =>
      part.type === 'Property' && !part.computed && part.kind === 'init' ? part : [],
    );
    if (plain.length < parts.length) facts.exports.push(['*', valueOf(node)]);
    else for (const { key, value: inner } of plain) facts.exports.push([keyName(key), valueOf(inner)]);
  }

  /** A module that is imported never runs as the program, unless a mutant makes it. */
  function isIdle(node: Node): boolean {
    if (node.type !== 'IfStatement' || node.alternate) return MARKS_AS_MODULE.test(textOf(tree, node));
    const { start, end } = node.test;
    return MAIN_GUARD.test(textOf(tree, node.test)) && !mutated.some((span) => span.start < end && span.end > start);
  }

  for (const statement of tree.program.body) read(statement);
  // A variable may hold whatever any function puts in it.
  const own = new Set(
    facts.bindings.flatMap(([name, binding]) => ('code' in binding || !binding.alias.from ? name : [])),
  );
  for (const statement of tree.program.body.filter((node) => runs(node, 'body', tree.program) && !isIdle(node))) {
    const written = mentions.writtenIn(statement).filter((name) => own.has(name));
    const code = written.length > 0 ? mentions.in(statement) : ESCAPING;
    for (const name of new Set(written)) facts.bindings.push([name, { code }]);
  }
  return facts;
}
