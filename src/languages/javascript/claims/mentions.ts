/** The names that a test file uses. Comments, strings, types and the file's own variables mention nothing. */

import type { Source } from '../../../core/source.ts';
import type { Mentions } from '../../claims/shape.ts';
import { role } from '../files.ts';
import { loadedBy } from '../syntax/loads.ts';
import { dottedName, isFunction, isString, keyName, wrapped } from '../syntax/nodes.ts';
import { descendants, type Node, parseSource } from '../syntax/parser.ts';
import { compiledNodes, isInSourceTest } from '../syntax/tree.ts';

/** Of a source file, only what stands under `if (import.meta.vitest)` counts. */
export function mentionsIn(source: Source): Mentions {
  const { program } = parseSource(source);
  const inSource = role(source.file) === 'test' ? [] : program.body.filter(isInSourceTest);
  const nodes = (inSource.length > 0 ? inSource : [program]).flatMap((root) => compiledNodes(root));
  const mentions: Mentions = { identifiers: [], members: [], defaults: [] };
  const own = new Set(nodes.flatMap(boundBy));
  for (const node of nodes) {
    if (node.type === 'Identifier' && !own.has(node.name)) mentions.identifiers.push(node.name);
    else if (node.type === 'JSXIdentifier' && node.parent!.type !== 'JSXAttribute' && /^[A-Z]/.test(node.name)) {
      mentions.identifiers.push(node.name);
    } else if (node.type === 'JSXMemberExpression') mentions.members.push(node.property.name);
    else if (node.type === 'MemberExpression') mentions.members.push(keyOf(node.property, node.computed));
    else if (node.type === 'Property' && node.parent!.type === 'ObjectPattern') {
      const declarator = node.parent!.parent!;
      const from = declarator.type === 'VariableDeclarator' ? loadedBy(declarator.init) : undefined;
      const key = keyOf(node.key, node.computed);
      mentions[from === undefined ? 'members' : 'identifiers'].push(key);
      if (from !== undefined && key === 'default') mentions.defaults.push(from);
    }
    const from = node.type === 'CallExpression' || node.type === 'AwaitExpression' ? loadedBy(node) : undefined;
    if (from !== undefined && isTakenWhole(node)) mentions.defaults.push(from);
  }
  for (const statement of inSource.length > 0 ? [] : program.body) addImports(statement, mentions);
  return mentions;
}

function addImports(statement: Node, { identifiers, defaults }: Mentions): void {
  if (statement.type !== 'ImportDeclaration' || statement.importKind === 'type') return;
  for (const specifier of statement.specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') continue;
    if (specifier.type === 'ImportSpecifier' && specifier.importKind === 'type') continue;
    const name = specifier.type === 'ImportSpecifier' ? keyName(specifier.imported) : 'default';
    if (name === 'default') defaults.push(statement.source.value);
    else identifiers.push(name);
  }
}

function keyOf(key: Node, isComputed: boolean): string {
  return isComputed && !isString(key) ? `[${dottedName(key)}]` : keyName(key);
}

/** The names that a declaration or a function's parameters bind. */
function boundBy(node: Node): string[] {
  const patterns = isFunction(node) ? [node.id, ...node.params] : node.type === 'VariableDeclarator' ? [node.id] : [];
  return patterns
    .flatMap((pattern) =>
      pattern ? descendants(pattern, (_, key) => !/^(?:right|key|typeAnnotation)$/.test(key)) : [],
    )
    .flatMap((part) => (part.type === 'Identifier' ? [part.name] : []));
}

function isTakenWhole(load: Node): boolean {
  const parent = wrapped(load).parent!;
  if (parent.type === 'MemberExpression') return keyName(parent.property) === 'default';
  if (load.type === 'AwaitExpression' || parent.type === 'ExpressionStatement') return false;
  return parent.type !== 'VariableDeclarator' || parent.id.type === 'Identifier';
}
